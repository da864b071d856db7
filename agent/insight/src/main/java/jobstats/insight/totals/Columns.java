package jobstats.insight.totals;

import static java.lang.Double.NaN;
import static jobstats.core.text.FigureUnit.COUNT;
import static jobstats.core.text.FigureUnit.HOURS;
import static jobstats.core.text.FigureUnit.SECONDS;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import jobstats.core.job.Attempt;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.live.JobNow;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.table.Mark;

/**
 * The columns of jobs and of their totals, under their released names. Programs rely on the header
 * of a CSV, so a new column is {@link Column#notInCsv}.
 */
public final class Columns {
  /** A job with its own totals, which a list needs several times. */
  public record JobLine(Assessment assessment, Totals totals) {
    public JobLine(Assessment assessment) {
      this(assessment, Totals.of(assessment));
    }
  }

  public static final Column<Totals> ENERGY =
      marked("energy_kwh", "kWh", FigureUnit.KILOWATT_HOURS, Totals::kwh, Totals::energyMark)
          .onPages("Energy");
  public static final Column<Totals> CARBON =
      marked("emissions_g", "gCO2e", FigureUnit.GRAMS, Totals::grams, Totals::carbonMark)
          .onPages("CO₂e");

  /** What adds up. A column that is listed here reaches the lists, usage, the API and the pages. */
  private static final List<Column<Totals>> SUMS =
      join(
          List.of(
              resource("core", "Core-hours", Totals::cores, _ -> true),
              List.of(
                  Column.ofShare("slurm_counted_core_percent", "By-Slurm", Totals::countedShare)
                      .onPages("By Slurm's counts")
                      .notInCsv()
                      .shownIf(total -> total.get(Summand.SLURM_COUNTED_CORE_HOURS) > 0),
                  hoursInJson(Summand.SLURM_COUNTED_CORE_HOURS),
                  hoursInJson(Summand.SLURM_COUNTED_GPU_HOURS)),
              resource("gpu", "GPU-hours", Totals::gpus, Totals::usesGpu),
              List.of(
                  hoursInJson(Summand.CARD_HOURS),
                  ENERGY,
                  CARBON,
                  hoursInJson(Summand.UNMETERED_GPU_HOURS),
                  hoursInJson(Summand.GUESSED_GPU_HOURS))));

  /** A list has efficiencies in their place. */
  private static final Set<String> NOT_IN_LISTS =
      Set.of(
          "used_core_hours",
          "measured_core_percent",
          "slurm_counted_core_percent",
          "slurm_counted_core_hours",
          "slurm_counted_gpu_hours",
          "used_gpu_hours",
          "seen_gpu_hours",
          "measured_gpu_percent");

  private static final Column<Totals> JOBS = count("Jobs", Summand.JOBS);

  private static final Column<Totals> RUNAWAYS =
      Column.<Totals>of(
              "runaway_core_hours", "Runaway", HOURS, sums -> sums.get(Summand.RUNAWAY_CORE_HOURS))
          .onPages("Runaway core-hours")
          .notInCsv()
          .shownIf(total -> total.runawayNote().isPresent());

  private static final List<Column<Efficiency>> EFFICIENCIES =
      List.of(
          Column.ofShare("cpu_efficiency", "CPU", Efficiency::cpu),
          Column.ofShare("memory_efficiency", "Mem", Efficiency::memory),
          Column.ofShare("gpu_efficiency", "GPU", Efficiency::gpu),
          Column.ofShare("gpu_memory_efficiency", "GPUMem", Efficiency::gpuMemory));

  private Columns() {}

  /** The sums that a list gives for a job, and for a group of jobs. */
  public static List<Column<Totals>> ofListedSums() {
    return SUMS.stream()
        .filter(column -> !NOT_IN_LISTS.contains(column.name()))
        .map(column -> column.name().equals("seen_core_hours") ? column.notInCsv() : column)
        .map(column -> column.headed(column.heading().replace("-hours", "-h")))
        .toList();
  }

  /** For {@code list}. */
  public static List<Column<JobLine>> ofJobs() {
    List<Column<Assessment>> head =
        List.of(
            Column.ofText("job_id", "JobID", one -> one.job().label()),
            Column.of("raw_id", "", COUNT, one -> (double) one.job().rawId()),
            Column.ofText("cluster", "", one -> one.job().cluster()),
            Column.ofText("user", "User", one -> one.details().user()),
            Column.ofText("account", "", one -> one.details().account()),
            Column.ofText("partition", "", one -> one.details().partition()),
            Column.ofText("state", "State", one -> one.attempt().state().name()),
            Column.ofText("start", "", one -> Figures.instant(one.job().start())),
            new Column<>(
                "end",
                "",
                one ->
                    one.job().running() ? Cell.UNKNOWN : Cell.of(Figures.instant(one.job().end()))),
            Column.<Assessment>of("wait_seconds", "Wait", SECONDS, one -> waited(one.attempt()))
                .notInCsv(),
            Column.of(
                "elapsed_seconds", "Elapsed", SECONDS, one -> (double) one.job().runSeconds()),
            Column.of("nodes", "", COUNT, one -> one.job().allocation().nodes()),
            Column.of("cores", "", COUNT, one -> one.job().allocation().cpus()),
            Column.of("memory_bytes", "", COUNT, one -> one.attempt().memory().orElse(NaN)),
            Column.of("gpus", "", COUNT, one -> one.job().allocation().gpus()),
            Column.ofShare("time_efficiency", "Time", Assessment::time));
    List<Column<Assessment>> tail =
        List.of(
            Column.ofText("energy_basis", "", one -> basis(one.bill())),
            Column.ofText("source", "Source", Columns::source),
            Column.ofText("name", "Name", one -> one.details().name()));
    return join(
        List.of(
            Column.from(head, JobLine::assessment),
            Column.from(EFFICIENCIES, line -> line.assessment().efficiency()),
            Column.from(ofListedSums(), JobLine::totals),
            Column.from(tail, JobLine::assessment)));
  }

  /** For the totals of whole jobs. */
  public static List<Column<Totals>> ofTotals() {
    return join(
        List.of(
            List.of(JOBS, count("Measured", Summand.MEASURED_JOBS)),
            Column.from(EFFICIENCIES.subList(0, 2), Totals::efficiency),
            shownIf(Totals::usesGpu, Column.from(EFFICIENCIES.subList(2, 4), Totals::efficiency)),
            ofListedSums(),
            List.of(count("", Summand.ENERGY_JOBS), count("", Summand.EMISSIONS_JOBS), RUNAWAYS)));
  }

  /** For {@code list --by key}. */
  public static List<Column<Map.Entry<String, Totals>>> ofGroups(String key) {
    String heading = Character.toUpperCase(key.charAt(0)) + key.substring(1);
    return join(
        List.of(
            List.of(Column.ofText(key, heading, Map.Entry::getKey)),
            Column.from(ofTotals(), Map.Entry::getValue)));
  }

  /** For the totals of a period. Without rates, the cost is unknown. */
  public static List<Column<Totals>> ofUsage(boolean hasRates, String currency) {
    Column<Totals> cost =
        Column.of(
            "cost",
            ("Cost " + currency).strip(),
            FigureUnit.MONEY,
            sums -> hasRates ? sums.cost().amount() : NaN);
    List<Column<Totals>> later =
        List.of(
            RUNAWAYS,
            new Column<>(
                "rates",
                "",
                sums -> hasRates ? Cell.of(String.join(", ", sums.cost().rates())) : Cell.UNKNOWN),
            marked("memory_gb_hours", "GB-hours", HOURS, Totals::memoryGbHours, Totals::memoryMark)
                .onPages("Memory GB-hours"),
            marked(
                "wasted_memory_gb_hours",
                "Wasted",
                HOURS,
                Totals::wastedMemoryGbHours,
                _ -> Mark.NONE),
            waited("wait_median_seconds", "Wait", Waits::median).onPages("Median wait"),
            waited("wait_p90_seconds", "Wait-90%", Waits::ninetiethPercentile)
                .onPages("90% waited at most"));
    return join(
        List.of(
            List.of(JOBS),
            SUMS,
            List.of(cost.shownIf(_ -> hasRates)),
            later.stream().map(Column::notInCsv).toList()));
  }

  /** For {@code top}. */
  public static List<Column<JobNow>> ofRunningJobs() {
    return List.of(
        Column.ofText("job_id", "Job ID", now -> now.job().label()),
        Column.ofText("cluster", "", now -> now.job().cluster()),
        Column.ofText("user", "User", now -> now.attempt().details().user()),
        Column.ofText("account", "", now -> now.attempt().details().account()),
        Column.ofText("partition", "Partition", now -> now.attempt().details().partition()),
        Column.ofText("state", "State", now -> now.attempt().state().name()),
        Column.of("elapsed_seconds", "Run Time", SECONDS, now -> (double) now.job().runSeconds()),
        Column.of("cpus", "Cores", COUNT, now -> now.job().allocation().cpus()),
        Column.ofShare("cpu_now", "CPU", JobNow::cpu),
        Column.ofShare("memory_now", "Memory", JobNow::memory),
        Column.of("gpus", "GPUs", COUNT, now -> now.job().allocation().gpus()),
        Column.ofShare("gpu_now", "GPU", JobNow::gpu),
        Column.of("idle_gpus", "Idle GPUs", COUNT, now -> now.idleGpus().orElse(NaN)),
        Column.of("idle_seconds", "", SECONDS, now -> now.idleSeconds().orElse(NaN)),
        ofIdleness("idle_longer", JobNow::isIdleLonger),
        new Column<JobNow>(
                "longest_idle_seconds",
                "Longest Idle",
                now ->
                    Cell.of(
                        now.longestIdleSeconds().orElse(NaN),
                        SECONDS,
                        Mark.atLeast(now.isLongestIdleLonger())))
            .notInCsv(),
        ofIdleness("longest_idle_longer", JobNow::isLongestIdleLonger).notInCsv(),
        Column.<JobNow>of("idle_gpu_seconds", "", SECONDS, now -> now.idleGpuSeconds().orElse(NaN))
            .notInCsv(),
        Column.ofText("node_list", "Nodes", now -> now.job().nodeList()),
        Column.ofText("name", "Name", now -> now.attempt().details().name()));
  }

  private static Column<JobNow> ofIdleness(String name, Predicate<JobNow> truth) {
    return new Column<>(
        name,
        "",
        now -> now.idleness().isPresent() ? new Cell.Truth(truth.test(now)) : Cell.UNKNOWN);
  }

  private static List<Column<Totals>> resource(
      String name, String heading, Function<Totals, ResourceHours> part, Predicate<Totals> shown) {
    String hours = name + "_hours";
    List<Column<ResourceHours>> columns =
        List.of(
            Column.of(hours, heading, HOURS, ResourceHours::held),
            Column.of(
                "used_" + hours, "Used", HOURS, own -> own.wasted().isPresent() ? own.used() : NaN),
            Column.of("wasted_" + hours, "Wasted", HOURS, own -> own.wasted().orElse(NaN)),
            Column.of("seen_" + hours, "", HOURS, ResourceHours::seen),
            Column.ofShare("measured_" + name + "_percent", "Measured", ResourceHours::seenShare));
    return shownIf(shown, Column.from(columns, part));
  }

  private static Column<Totals> marked(
      String name,
      String heading,
      FigureUnit unit,
      Function<Totals, OptionalDouble> value,
      Function<Totals, Mark> mark) {
    return new Column<Totals>(
            name, heading, sums -> Cell.of(value.apply(sums).orElse(NaN), unit, mark.apply(sums)))
        .shownIf(total -> total.get(Summand.CORE_HOURS) > 0 && value.apply(total).isPresent());
  }

  private static Column<Totals> waited(String name, String heading, ToLongFunction<Waits> figure) {
    return Column.<Totals>of(
            name,
            heading,
            SECONDS,
            sums -> sums.waits().map(waits -> (double) figure.applyAsLong(waits)).orElse(NaN))
        .shownIf(total -> total.waits().isPresent());
  }

  private static Column<Totals> hoursInJson(Summand hours) {
    return Column.<Totals>of(hours.key(), "", HOURS, sums -> sums.get(hours)).notInCsv();
  }

  private static Column<Totals> count(String heading, Summand jobs) {
    return Column.of(jobs.key(), heading, COUNT, sums -> sums.get(jobs));
  }

  private static List<Column<Totals>> shownIf(
      Predicate<Totals> shown, List<Column<Totals>> columns) {
    return columns.stream().map(column -> column.shownIf(shown)).toList();
  }

  private static <T> List<Column<T>> join(List<List<Column<T>>> parts) {
    return parts.stream().flatMap(List::stream).toList();
  }

  private static String basis(EnergyBill bill) {
    String basis = bill.basis().words();
    for (String part : bill.missing()) {
      basis += " without " + part;
    }
    return bill.kwh().isEmpty() ? "unknown" : basis;
  }

  private static String source(Assessment job) {
    return job.evidence() == Evidence.COMPLETE
        ? "summary"
        : job.lacksSummaryAs(SummaryLookup.Cause.CORRUPT) ? "corrupt" : job.evidence().key();
  }

  private static double waited(Attempt attempt) {
    OptionalLong seconds = attempt.waited();
    return seconds.isPresent() ? (double) seconds.getAsLong() : NaN;
  }
}
