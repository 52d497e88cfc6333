// Findings that `halolab cc` made, and left in the program.
