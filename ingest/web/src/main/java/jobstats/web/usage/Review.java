package jobstats.web.usage;

import java.util.List;
import java.util.Optional;
import jobstats.insight.notes.Note;

/**
 * All that is said of one job.
 *
 * @param caveat why the figures are missing or partial
 * @param measuring whether asking again soon will give more
 */
public record Review(
    Assessed assessed, List<Note> notes, Optional<String> caveat, boolean measuring) {}
