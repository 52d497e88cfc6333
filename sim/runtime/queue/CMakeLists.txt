halolab_layer(runtime-queue USES runtime-recording
    SOURCES call.c callback.c callback_data.c device.c event.c executor.c frontier.c job.c
            kernel_output.c lent_frames.c polling.c shared_event.c stream.c waiting.c)
