package dev.caravan.api.http;

import java.io.IOException;

/** Answers a request, or throws an {@link HttpError} or a refusal. It runs on a virtual thread, and may block. */
@FunctionalInterface
public interface Handler {
    Reply handle(Request request) throws IOException, InterruptedException;
}
