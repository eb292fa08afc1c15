package dev.caravan.model.validation;

import dev.caravan.model.job.Artifact;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.Template;
import java.util.Map;

/** What is put into a task's folder: templates, artifacts and the dispatch payload. */
final class FileRules {
    private static final Map<String, Integer> CHECKSUM_DIGITS =
            Map.of("md5", 32, "sha1", 40, "sha256", 64, "sha512", 128);

    private FileRules() {}

    static void check(Task task, Place place) {
        place.distinct("templates", task.templates(), Template::destPath, "destination");
        place.each("templates", task.templates(), FileRules::check);
        place.each("artifacts", task.artifacts(), FileRules::check);
        place.in(
                "dispatchPayload",
                task.dispatchPayload(),
                (payload, at) -> checkInside("local/" + payload.file(), "file", "file", at));
    }

    /** Paths are taken from the task's folder, one below the allocation's. The node checks again, after interpolation. */
    static void checkInside(String path, String component, String name, Place place) {
        int depth = 1;
        for (String part : path.split("/", -1)) {
            depth += part.equals("..") ? -1 : part.isEmpty() || part.equals(".") ? 0 : 1;
            if (depth < 0) {
                place.error(component, name + " escapes the allocation directory");
                return;
            }
        }
    }

    private static void check(Template template, Place place) {
        place.errorIf(
                template.sourcePath().isEmpty() && template.embeddedTmpl().isEmpty(), "", "missing source or data");
        checkInside(template.destPath(), "destPath", "destination", place);
        place.errorIf(
                !template.perms().matches("0*[0-7]{1,4}"),
                "perms",
                "perms " + Place.quote(template.perms()) + " is not an octal mode such as \"0644\"");
        place.errorIf(
                template.changeMode().equals("script") && template.changeScript() == null,
                "changeMode",
                "change_mode \"script\" needs a change_script block");
        place.errorIf(
                template.changeMode().equals("signal") && template.envvars(),
                "changeMode",
                "a signal cannot give a task new env variables; use change_mode \"restart\"");
        place.errorIf(
                template.restartsInTurn() && !template.changeMode().equals("restart"),
                "changeMaxParallel",
                "change_max_parallel paces restarts, so it needs change_mode \"restart\"");
        place.warnIf(!template.vaultGrace().isZero(), "vaultGrace", "vault_grace is deprecated and has no effect");
        place.in(
                "waitConfig",
                template.waitConfig(),
                (wait, at) -> at.errorIf(
                        wait.min() != null && wait.max() != null && wait.min().compareTo(wait.max()) > 0,
                        "min",
                        "min cannot be greater than max"));
    }

    private static void check(Artifact artifact, Place place) {
        checkInside(artifact.relativeDest(), "relativeDest", "destination", place);
        String checksum = artifact.getterOptions().get("checksum");
        if (checksum == null || checksum.contains("${") || checksum.startsWith("file:")) {
            return;
        }
        String[] parts = checksum.strip().split(":", 2);
        Integer digits = CHECKSUM_DIGITS.get(parts[0]);
        place.errorIf(
                digits == null || parts.length < 2 || !parts[1].matches("\\p{XDigit}{" + digits + "}"),
                "getterOptions",
                "invalid checksum " + Place.quote(checksum)
                        + ": write md5, sha1, sha256 or sha512, a colon, and the whole sum in hex");
    }
}
