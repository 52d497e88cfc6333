halolab_layer(intake USES lab
    SOURCES choose.c commits.c download.c entries.c fingerprint.c gather.c gradescope_metadata.c
            history.c intake.c linked_files.c manifest.c names.c plain_form.c platforms.c
            repository.c similarity.c tokens.c versions.c)

add_subdirectory(tests)
