package dev.caravan.drivers.docker;

import dev.caravan.drivers.Options;
import java.time.Duration;

/**
 * Which image a task wants, and how to get it.
 *
 * @param archive a file under the task's local/ to load it from; empty to pull it
 * @param login the task's own, which comes before the operator's
 * @param softFail whether to pull anonymously if the operator's credentials cannot be had
 * @param timeout zero for the operator's
 */
record ImageSource(ImageName name, String archive, boolean forcePull, Login login, boolean softFail, Duration timeout) {
    static ImageSource read(Options options) {
        Options auth = options.block("auth");
        return new ImageSource(
                ImageName.parse(options.requiredText("image")),
                options.text("load"),
                options.flag("force_pull", false),
                new Login(
                        auth.text("username"),
                        auth.text("password"),
                        "",
                        auth.text("email"),
                        auth.text("server_address")),
                options.flag("auth_soft_fail", false),
                options.duration("image_pull_timeout", Duration.ZERO));
    }
}
