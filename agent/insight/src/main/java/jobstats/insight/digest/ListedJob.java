package jobstats.insight.digest;

import java.util.List;
import jobstats.insight.notes.Note;

/**
 * What a mail says of a job besides its waste.
 *
 * @param attempt which of the job's {@code attempts} had the waste, from 1
 * @param hasItsId whether its id still names it, and no later job
 */
public record ListedJob(int attempt, int attempts, boolean hasItsId, List<Note> notes) {
  static final ListedJob UNKNOWN = new ListedJob(1, 1, true, List.of());
}
