package jobstats.insight.section;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.json.Json;
import jobstats.core.summary.Activity;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Share;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Rule;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;

/**
 * The programs that used most CPU time, and the threads. They have something to say of a job that
 * wasted or crowded its cores or GPUs.
 */
final class ProgramSection {
  private ProgramSection() {}

  static Optional<Section> of(Diagnosis diagnosis) {
    Assessment job = diagnosis.job();
    Activity activity = job.activity();
    if (activity.programs().isEmpty() && activity.runningThreads().isEmpty()) {
      return Optional.empty();
    }
    int cores = job.job().allocation().cpus();
    List<Column<Map.Entry<String, Double>>> columns =
        List.of(
            Column.ofText("program", "Program", Map.Entry::getKey),
            new Column<Map.Entry<String, Double>>(
                    "busy_cores", "Busy Cores", one -> Cell.of(Figures.fixed(one.getValue(), 2)))
                .notInCsv(),
            Column.of(
                "cpu_seconds",
                "CPU Time",
                FigureUnit.SECONDS,
                one -> one.getValue() * (double) job.job().runSeconds()),
            Column.ofShare(
                "cpu_utilization", "Of All Cores", one -> Share.of(one.getValue(), cores)));
    boolean notable =
        diagnosis.waste() != Waste.NONE || diagnosis.rules().stream().anyMatch(Rule::isOfCores);
    Section section =
        Section.of(
            "programs", "What Ran", notable, columns, List.copyOf(activity.programs().entrySet()));
    if (activity.runningThreads().isEmpty()) {
      return Optional.of(section.with("running_threads", Json.Word.NULL));
    }
    double threads = activity.runningThreads().getAsDouble();
    return Optional.of(
        section
            .with("running_threads", Json.of(threads, 2))
            .remarking(
                "Threads that ran or waited for a core: "
                    + Figures.brief(threads)
                    + " on average, for "
                    + Figures.count(cores, "core")
                    + "."));
  }
}
