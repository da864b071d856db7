package jobstats.cli.report;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import jobstats.core.job.JobId;
import jobstats.insight.notes.Facts;
import jobstats.insight.notes.Rules;

/** Puts a report's sections in order. What needs a server is written by the caller's additions. */
record Layout(Look look, Rules rules, Duration samplingPeriod) {
  String job(Subject subject, Consumer<Page> afterMeters, Consumer<Page> beforeNotes) {
    Page page = new Page(look);
    JobSection.write(page, subject.details());
    OverallSection.write(page, subject);
    afterMeters.accept(page);
    DetailSection.write(page, subject);
    beforeNotes.accept(page);
    NotesSection.write(page, rules.notes(facts(subject)));
    return page.toString();
  }

  String array(JobId id, List<Subject> tasks, List<String> waiting, Consumer<Page> beforeNotes) {
    Page page = new Page(look);
    ArraySections.write(page, id, tasks, waiting);
    beforeNotes.accept(page);
    NotesSection.write(page, rules.notesOfArray(tasks.stream().map(this::facts).toList()));
    return page.toString();
  }

  private Facts facts(Subject subject) {
    return new Facts(subject.details(), subject.summary(), samplingPeriod);
  }
}
