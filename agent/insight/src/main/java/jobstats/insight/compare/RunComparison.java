package jobstats.insight.compare;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.workload.Workload;

/**
 * A run beside others, with its wording. Texts can hold the user's own, unescaped.
 *
 * @param others the newest first, and at least one
 * @param workload that of them all; empty if the other job was named
 * @param neighbours the largest of those of {@code run} that the reader may see
 * @param gaps sentences on what could not be read
 */
public record RunComparison(
    ComparedRun run,
    List<ComparedRun> others,
    Optional<Workload> workload,
    List<Contrast> facts,
    List<Neighbour> neighbours,
    List<String> gaps) {
  /** Run times within this factor are much the same. */
  private static final double SAME_TIME = 1.1;

  static RunComparison of(
      ComparedRun run,
      List<ComparedRun> others,
      Optional<Workload> workload,
      List<Neighbour> neighbours,
      List<String> gaps) {
    List<Contrast> facts =
        RunFacts.of(Stream.concat(Stream.of(run), others.stream()).toList()).stream()
            .map(fact -> fact.contrast(run, others))
            .filter(
                fact ->
                    !fact.own().equals(Contrast.Reading.UNKNOWN)
                        || !fact.others().equals(Contrast.Reading.UNKNOWN))
            .toList();
    return new RunComparison(run, others, workload, facts, neighbours, gaps);
  }

  /** The run time, beside the others'. */
  public String headline() {
    Job job = run.job();
    JobState state = run.assessment().attempt().state();
    UsualTime usual = usual();
    String median = Figures.duration(Math.round(usual.median()));
    String against =
        others.size() == 1
            ? "job %s (%s)".formatted(others.getFirst().job().label(), median)
            : "the median of %s of %s (%s; from %s to %s)"
                .formatted(
                    Figures.count(others.size(), "other run"),
                    workload.map(Workload::words).orElse("its array"),
                    median,
                    Figures.duration(usual.seconds().getFirst()),
                    Figures.duration(usual.seconds().getLast()));
    return "Job %s %s %s, %s %s."
        .formatted(
            job.label(),
            job.running()
                ? "has run for"
                : state == JobState.COMPLETED ? "took" : "ended as " + state + " after",
            Figures.duration(job.runSeconds()),
            usual.beside(job.runSeconds()),
            against);
  }

  /** The likeliest causes first. */
  public List<Contrast> differences() {
    return facts.stream().filter(Contrast::differs).toList();
  }

  /** What follows from the differences, or from there being none, and what is not known. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    List<Contrast> differences = differences();
    boolean slower = ratio() >= SAME_TIME;
    facts.stream().filter(Contrast::isLoneHindrance).map(Contrast::sentence).forEach(remarks::add);
    if (remarks.isEmpty()
        && differences.stream().allMatch(one -> one.name().equals(RunFacts.NODES))) {
      remarks.add(
          (differences.isEmpty()
                  ? "Nothing that was measured differs."
                  : "Apart from the nodes, nothing that was measured differs.")
              + (slower
                  ? " The input, the code and the load on shared file systems are not measured."
                      + " `jobstats nodes` tells an administrator whether a node is slow for"
                      + " others too."
                  : ""));
    }
    if (slower) {
      cpuTime().ifPresent(remarks::add);
      long longer =
          usual().seconds().stream().filter(time -> time >= run.job().runSeconds()).count();
      if (longer > 0) {
        remarks.add("%s of the other runs took at least as long.".formatted(longer));
      }
    }
    for (ComparedRun one : all()) {
      JobState state = one.assessment().attempt().state();
      if (state != JobState.COMPLETED) {
        remarks.add(
            "Job %s is %s, so its time and totals are not those of a whole run."
                .formatted(one.job().label(), state));
      }
    }
    unmeasured().ifPresent(remarks::add);
    remarks.addAll(gaps);
    return remarks;
  }

  public List<Column<Contrast>> factColumns() {
    String theirs = others.size() == 1 ? "Job " + others.getFirst().job().label() : "Other runs";
    return List.of(
        Column.ofText("title", "Fact", Contrast::title),
        new Column<Contrast>("value", "Job " + run.job().label(), fact -> fact.own().cell())
            .alignedLeft(),
        new Column<Contrast>("others", theirs, fact -> fact.others().cell()).alignedLeft(),
        new Column<Contrast>(
                "differs",
                "Differs",
                fact -> fact.isKnown() ? new Cell.Truth(fact.differs()) : Cell.UNKNOWN)
            .alignedLeft());
  }

  /** The run, and then the others. */
  public List<ComparedRun> all() {
    return Stream.concat(Stream.of(run), others.stream()).toList();
  }

  public Json.Obj json(ZoneId zone) {
    List<Column<ComparedRun>> columns = ComparedRun.columns(zone);
    return Json.object()
        .put("job", fields(columns, run))
        .put("workload", workload.map(one -> Json.of(one.name())).orElse(Json.Word.NULL))
        .put("usual_seconds", usual().median(), 0)
        .put("ratio", ratio(), 2)
        .put("headline", headline())
        .put(
            "differences",
            Json.objects(differences(), fact -> fact.json().put("sentence", fact.sentence())))
        .put("remarks", Json.array(remarks().stream().map(Json::of)))
        .put("facts", Json.objects(facts, Contrast::json))
        .put("neighbours", Json.objects(neighbours, one -> fields(Neighbour.columns(), one)))
        .put("others", Json.objects(others, one -> fields(columns, one)))
        .build();
  }

  private UsualTime usual() {
    return UsualTime.of(others.stream().mapToLong(one -> one.job().runSeconds()));
  }

  private double ratio() {
    return (double) run.job().runSeconds() / usual().median();
  }

  /** Tells waiting from working. A GPU's job may keep a core busy while it waits. */
  private Optional<String> cpuTime() {
    long[] theirs =
        others.stream()
            .mapToDouble(ComparedRun::cpuSeconds)
            .filter(time -> time > 0)
            .mapToLong(Math::round)
            .toArray();
    if (theirs.length == 0 || !(run.cpuSeconds() > 0) || run.assessment().usesGpu()) {
      return Optional.empty();
    }
    double growth = run.cpuSeconds() / UsualTime.of(Arrays.stream(theirs)).median();
    if (growth >= SAME_TIME) {
      return Optional.of(
          "It used %s more CPU time: it had more work, slower cores, or cores that spun while they waited."
              .formatted(Figures.percent(100 * (growth - 1))));
    }
    return Optional.of(
        "It used no more CPU time, so it did no more work: it waited, or had fewer cores at work.");
  }

  private Optional<String> unmeasured() {
    List<ComparedRun> bare =
        all().stream().filter(one -> one.assessment().summary().isEmpty()).toList();
    if (bare.contains(run) || bare.size() == others.size()) {
      return Optional.of(
          (bare.size() > 1
                  ? Figures.count(bare.size(), "run") + " have"
                  : "Job " + bare.getFirst().job().label() + " has")
              + " no summary, so only what Slurm recorded is compared.");
    }
    return run.assessment().caveat();
  }

  private static <T> Fields fields(List<Column<T>> columns, T row) {
    Fields fields = Json.object();
    columns.forEach(column -> fields.put(column.name(), column.cell().apply(row).json()));
    return fields;
  }
}
