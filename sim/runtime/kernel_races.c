// Findings for races and divergent barriers inside one kernel.
