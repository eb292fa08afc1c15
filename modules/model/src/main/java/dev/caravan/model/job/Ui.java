package dev.caravan.model.job;

import dev.caravan.model.schema.Identifies;
import java.util.List;

/** What the web interface shows about a job. */
public record Ui(String description, List<Link> links) {
    /** A link on the job's page. */
    public record Link(@Identifies String label, String url) {}
}
