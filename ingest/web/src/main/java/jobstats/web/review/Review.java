package jobstats.web.review;

import java.util.List;
import java.util.Optional;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.notes.Note;
import jobstats.insight.section.Section;
import jobstats.insight.section.Sections;

/**
 * All that is said of one job.
 *
 * @param earlier its earlier attempts, oldest first
 * @param ended why it ended, unless it ended well
 * @param idleSince a sentence on the idle GPUs of a running job
 * @param measuring whether asking again soon will give more
 */
public record Review(
    Diagnosis diagnosis,
    List<Assessment> earlier,
    Optional<String> ended,
    Optional<String> idleSince,
    List<Note> notes,
    boolean measuring) {
  public Assessment job() {
    return diagnosis.job();
  }

  /** People get the first rows of a wide job, and programs all. */
  public List<Section> sections() {
    return Sections.of(diagnosis, false);
  }

  public Optional<String> caveat() {
    return measuring ? Optional.of("The job is being measured.") : job().caveat();
  }
}
