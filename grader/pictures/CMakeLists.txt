target_sources(halolab-grader PRIVATE page.c text_timeline.c)
