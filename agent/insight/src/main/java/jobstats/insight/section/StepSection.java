package jobstats.insight.section;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.JobStep;
import jobstats.core.job.StepTally;
import jobstats.core.job.Steps;
import jobstats.core.json.Json;
import jobstats.core.text.FigureUnit;
import jobstats.insight.assessment.EndReason;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;

/** A job's steps, which have something to say if one failed, or if a job of several did. */
final class StepSection {
  /** A step, or all that were not kept. */
  private record Line(Optional<JobStep> step, boolean failed, Steps.Rest figures) {
    static Line of(JobStep step, boolean failed) {
      return new Line(Optional.of(step), failed, Steps.Rest.of(step));
    }

    Cell cell(Function<JobStep, Cell> cell) {
      return step.map(cell).orElse(Cell.UNKNOWN);
    }

    Cell ending(ToIntFunction<Ending> figure) {
      return cell(
          own ->
              own.end() > 0
                  ? Cell.of(figure.applyAsInt(own.ending()), FigureUnit.COUNT)
                  : Cell.UNKNOWN);
    }

    /** Slurm has only zeros for a step that it did not count. */
    double counted(ToDoubleFunction<Steps.Rest> figure) {
      return figures.cpuSeconds() + figures.peakBytes() + figures.readBytes() > 0
          ? figure.applyAsDouble(figures)
          : Double.NaN;
    }
  }

  private static final List<Column<Line>> COLUMNS =
      List.of(
          Column.ofText("step", "Step", line -> line.step().map(JobStep::id).orElse("others")),
          new Column<Line>("name", "Name", line -> line.cell(step -> Cell.of(step.name())))
              .alignedLeft(),
          Column.of("steps", "", FigureUnit.COUNT, line -> (double) line.figures().steps()),
          Column.of(
              "run_seconds", "Time", FigureUnit.SECONDS, line -> (double) line.figures().seconds()),
          Column.of(
              "cpu_seconds",
              "CPU Time",
              FigureUnit.SECONDS,
              line -> line.counted(Steps.Rest::cpuSeconds)),
          Column.of(
              "peak_memory_bytes",
              "Memory",
              FigureUnit.BYTES,
              line -> Section.known(line.figures().peakBytes())),
          Column.of(
              "read_bytes",
              "Read",
              FigureUnit.BYTES,
              line -> Section.known(line.figures().readBytes())),
          Column.of(
              "written_bytes",
              "Written",
              FigureUnit.BYTES,
              line -> Section.known(line.figures().writtenBytes())),
          new Column<Line>(
                  "exit",
                  "Exit",
                  line -> line.cell(step -> Cell.of(EndReason.brief(step, line.failed()))))
              .alignedLeft(),
          new Column<>("state", "", line -> line.cell(step -> Cell.of(step.state().name()))),
          new Column<>("exit_code", "", line -> line.ending(Ending::exitCode)),
          new Column<>("signal", "", line -> line.ending(Ending::signal)),
          new Column<>("failed", "", line -> line.cell(_ -> new Cell.Truth(line.failed()))));

  private StepSection() {}

  static Optional<Section> of(Attempt job) {
    Steps steps = job.counts().steps();
    if (steps.isEmpty()) {
      return Optional.empty();
    }
    List<Line> lines = new ArrayList<>();
    steps.failed().forEach(step -> lines.add(Line.of(step, true)));
    steps.others().forEach(step -> lines.add(Line.of(step, false)));
    long folded = steps.rest().steps();
    if (folded > 0) {
      lines.add(new Line(Optional.empty(), false, steps.rest()));
    } else {
      lines.sort(Comparator.comparing(line -> line.step().orElseThrow(), StepTally.BY_START));
    }
    boolean notable = steps.failures() > 0 || (job.state().isFailure() && steps.numbered() > 1);
    Section section =
        Section.of("steps", "Steps", notable, COLUMNS, lines)
            .with("steps", Json.of(steps.numbered()))
            .with("failed_steps", Json.of(steps.failures()));
    return Optional.of(
        folded == 0
            ? section
            : section.remarking(
                "Of %d steps, %d failed. Those come first, then the longest. The last row sums up %d more; `sacct -j %s` lists all."
                    .formatted(steps.numbered(), steps.failures(), folded, job.job().label())));
  }
}
