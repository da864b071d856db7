package jobstats.insight.usage;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.totals.Waits;

/** The answer to a {@link UsageQuestion}, added up from facts, or from sums that the index has. */
public final class UsageTally {
  /** Keeps a table within the native binary's heap. */
  public static final int MAX_GROUPS = 250_000;

  private static final int SAVINGS = 3;

  private final UsageQuestion question;
  private final UsageConfig config;
  private final List<Map<List<String>, Totals>> tables = new ArrayList<>();
  private final List<UsageConfig.Span> spans;
  private final MonthlyDemand demand;

  /** By line of the first table. No keys stand for its total. */
  private final Map<List<String>, WaitSample> samples = new HashMap<>();

  private final Map<List<String>, Waits> waits = new HashMap<>();

  private final Comparator<UsageFact> leastWasteful;
  private final PriorityQueue<UsageFact> worst;
  private final Map<Map.Entry<String, Waste>, Saving> savings = new HashMap<>();

  private boolean namesClusters;

  /** One line of a table. */
  public record Line(List<String> keys, Totals sums) {}

  public UsageTally(UsageQuestion question, UsageConfig config) {
    this.question = question;
    this.config = config;
    this.spans = config.spans(question.period());
    this.demand = new MonthlyDemand(question.period());
    question.groupings().forEach(_ -> tables.add(new HashMap<>()));
    leastWasteful =
        Comparator.comparingDouble((UsageFact fact) -> config.waste(fact.sums()))
            .thenComparingLong(UsageFact::rawId);
    worst = new PriorityQueue<>(leastWasteful);
  }

  public UsageQuestion question() {
    return question;
  }

  public Optional<String> pricing() {
    return config.pricing(question.period());
  }

  /** Sentences on what the total's use, energy and cost rest on, and on its runaway jobs. */
  public List<String> notes() {
    Totals total = total();
    return Stream.of(
            total.countedNote(),
            total.gpuEnergyNote(),
            total.runawayNote(),
            pricing(),
            total.cost().gap())
        .flatMap(Optional::stream)
        .toList();
  }

  public UsageConfig config() {
    return config;
  }

  /** Before any job is added. Among several clusters, an id alone names no job. */
  public void setClusters(List<String> clusters) {
    namesClusters = clusters.size() > 1;
  }

  /** What {@code jobstats} takes for the job. */
  public String nameOf(UsageFact job) {
    return nameOf(job.label(), job.groups().cluster());
  }

  public String nameOf(String label, String cluster) {
    return namesClusters ? label + " -c " + cluster : label;
  }

  /** Empty unless the question asks for the capacity. */
  public MonthlyDemand demand() {
    return demand;
  }

  public void add(UsageFact fact) {
    if (question.capacity() != UsageQuestion.CapacityDetail.NONE) {
      demand.add(fact);
    }
    UsagePeriod period = question.period();
    if (!period.touches(fact)) {
      return;
    }
    for (UsageConfig.Span span : spans) {
      for (int table = 0; table < tables.size() && span.period().touches(fact); table++) {
        add(fact, table, span);
      }
    }
    if (fact.start() >= period.from() && fact.waited().isPresent()) {
      for (List<String> line :
          List.of(List.<String>of(), question.lineOf(fact, period.day(fact.start()), keys()))) {
        samples.computeIfAbsent(line, _ -> new WaitSample()).add(fact.waited().getAsLong());
      }
    }
    if (question.worst() > 0 || question.savings()) {
      UsageFact candidate = fact.partIn(period);
      Totals part = candidate.sums();
      addCandidate(candidate);
      addSaving(
          new Saving(
              fact.groups().user(),
              fact.waste(),
              1,
              part.get(Summand.WASTED_CORE_HOURS),
              part.get(Summand.WASTED_GPU_HOURS),
              nameOf(fact),
              config.waste(part)));
    }
  }

  private void add(UsageFact fact, int table, UsageConfig.Span span) {
    UsagePeriod period = span.period();
    List<UsageKey> keys = question.groupings().get(table);
    long from = Math.max(period.from(), fact.start());
    do {
      LocalDate day = period.day(from);
      long until =
          UsageKey.hasTime(keys)
              ? Math.min(period.until(), period.midnight(day.plusDays(1)))
              : period.until();
      addSums(
          table,
          question.lineOf(fact, day, keys),
          span.rates(),
          fact.groups().partition(),
          fact.within(from, until));
      from = until;
    } while (from < Math.min(period.until(), fact.end()));
  }

  /** Takes {@code sums} over. They are of jobs that pay the rates of {@code partition}. */
  public void addSums(int table, List<String> keys, Rates rates, String partition, Totals sums) {
    addPriced(table, keys, sums.costing(rates.costOf(sums, partition)));
  }

  /** Of all jobs of a line of the first table; without keys, of its total. */
  public void setWaits(List<String> keys, Waits ofLine) {
    waits.put(keys, ofLine);
  }

  void addPriced(int table, List<String> keys, Totals sums) {
    tables.get(table).merge(keys, sums, Totals::add);
    if (tables.get(table).size() > MAX_GROUPS) {
      throw new Failure(
          "that makes more than " + MAX_GROUPS + " groups. Take a shorter period, or a wider key.");
    }
  }

  /** A job that may be among the worst, with the sums of its part in the period. */
  public void addCandidate(UsageFact part) {
    if (config.waste(part.sums()) > 0) {
      worst.add(part);
    }
    if (worst.size() > question.worst()) {
      worst.remove();
    }
  }

  public void addSaving(Saving saving) {
    if (question.savings() && saving.waste() != Waste.NONE && saving.exampleWaste() > 0) {
      savings.merge(Map.entry(saving.user(), saving.waste()), saving, Saving::plus);
    }
  }

  /** In the order of their keys. */
  public List<Line> lines(int table) {
    List<Line> lines = new ArrayList<>(tables.get(table).size());
    tables
        .get(table)
        .forEach(
            (keys, sums) -> lines.add(new Line(keys, table == 0 ? withWaits(keys, sums) : sums)));
    lines.sort(
        Comparator.comparing((Line line) -> line.keys().getFirst())
            .thenComparing(line -> line.keys().getLast()));
    return lines;
  }

  /** The first table, with the most wasteful first unless it is by time. */
  public List<Line> ranked() {
    List<Line> lines = lines(0);
    if (!UsageKey.hasTime(keys())) {
      lines.sort(Comparator.comparingDouble(line -> -config.waste(line.sums())));
    }
    return lines;
  }

  /** Of a report: a line for each step of the period. */
  public List<Line> trend() {
    UsageKey step = question.period().step();
    return question.period().steps(step).stream()
        .map(day -> List.of(step.of(day)))
        .map(keys -> new Line(keys, tables.get(1).getOrDefault(keys, new Totals())))
        .toList();
  }

  /** Whether no job has been added. */
  public boolean isEmpty() {
    return tables.getFirst().isEmpty();
  }

  public Totals total() {
    return withWaits(List.of(), Totals.sum(tables.getFirst().values()));
  }

  /** The keys of the first table. */
  public List<UsageKey> keys() {
    return question.keys();
  }

  /** The columns of the first table: its keys, and then every figure. */
  public List<Column<Line>> columns() {
    List<Column<Line>> columns = new ArrayList<>();
    for (UsageKey key : keys()) {
      int place = columns.size();
      columns.add(Column.ofText(key.key(), key.heading, line -> line.keys().get(place)));
    }
    columns.addAll(Column.from(config.columns(), Line::sums));
    return columns;
  }

  /** The figures that a page or a mail shows of these jobs. */
  public List<Column<Totals>> shownFigures() {
    Totals total = total();
    return config.columns().stream()
        .filter(column -> !column.heading().isEmpty() && column.shown().test(total))
        .toList();
  }

  /** The text of each figure of the total, by its column's name. */
  public Map<String, String> totalTexts() {
    Totals total = total();
    return config.columns().stream()
        .collect(Collectors.toMap(Column::name, column -> column.forPage(total)));
  }

  /** The worst first, each with its part in the period. */
  public List<UsageFact> worst() {
    return worst.stream().sorted(leastWasteful.reversed()).toList();
  }

  public List<Saving> savings() {
    return savings.values().stream()
        .sorted(
            Comparator.comparingDouble(
                    (Saving one) -> -config.waste(one.coreHours(), one.gpuHours()))
                .thenComparing(Saving::example))
        .limit(SAVINGS)
        .toList();
  }

  private Totals withWaits(List<String> keys, Totals sums) {
    WaitSample sample = samples.get(keys);
    Optional.ofNullable(sample == null ? waits.get(keys) : sample.waits())
        .ifPresent(sums::setWaits);
    return sums;
  }
}
