package jobstats.insight.usage;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;
import jobstats.energy.footprint.Server;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Node;
import jobstats.insight.capacity.Supply;
import jobstats.insight.table.Mark;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * The share of a period's capacity that its jobs held and used, and the energy of it all.
 *
 * @param hours of the period, from when there were nodes up to now
 * @param idleKwh estimated for the cores and GPUs that no job held, with PUE
 * @param idleIsLeast whether idle cores or GPUs are left out of that, as jobs may bear their energy
 */
public record CapacityTotal(
    Totals jobs,
    ResourceLoad cards,
    Supply supply,
    double hours,
    OptionalDouble idleKwh,
    boolean idleIsLeast) {
  /**
   * Adds the energy of what no job held.
   *
   * @param nodes today's, which tell threads from cores; none if a controller is silent
   * @param sharedGpus those that offer shards. A job with a shard bears its GPU's energy, but holds
   *     no GPU, so none of these counts as idle.
   */
  static CapacityTotal of(
      UsageTally tally,
      Supply supply,
      double hours,
      List<Node> nodes,
      double sharedGpus,
      Server server) {
    Totals jobs = tally.total();
    ResourceLoad cards = tally.demand().cards(jobs);
    // RAPL gives a node's whole energy to the jobs on it. Which of them shared a node is not known,
    // so each is taken to have had the largest to itself: 2 hours on 4 of 64 CPUs cover 120 idle
    // ones.
    double largest = nodes.stream().mapToDouble(Node::cpus).max().orElse(0);
    double covered =
        Math.max(
            0, jobs.get(Summand.RAPL_NODE_HOURS) * largest - jobs.get(Summand.RAPL_CORE_HOURS));
    OptionalDouble idleKwh = OptionalDouble.empty();
    if (largest > 0
        && ResourceLoad.cores(jobs).fitsIn(supply.usable().cpus())
        && cards.fitsIn(supply.usable().cards())) {
      double coresPerCpu =
          nodes.stream().mapToDouble(node -> node.cores(node.cpus())).sum()
              / nodes.stream().mapToDouble(Node::cpus).sum();
      double idleCpus =
          supply.usable().cpus() - supply.asleep().cpus() - jobs.cores().held() - covered;
      double idleCards =
          supply.usable().cards() - supply.asleep().cards() - cards.held() - sharedGpus * hours;
      double wattHours =
          Math.max(0, idleCpus) * coresPerCpu * tally.config().idleCoreWatts()
              + Math.max(0, idleCards) * server.idleWatts();
      idleKwh = OptionalDouble.of(wattHours * server.pue() / 1000);
    }
    return new CapacityTotal(jobs, cards, supply, hours, idleKwh, covered > 1e-6 || sharedGpus > 0);
  }

  /** A title and a sentence for each figure. */
  public Map<String, String> lines() {
    Map<String, String> lines = new LinkedHashMap<>();
    boolean hasCards = supply.usable().cards() + supply.down().cards() + cards.held() > 0;
    lines.put("Cores", words(supply.usable().cpus(), "core", cores()));
    if (hasCards) {
      boolean hasSlices =
          MonthlyDemand.hasSlices(jobs)
              || supply.usable().cardsByModel().keySet().stream()
                  .anyMatch(type -> Gres.share(type) < 1);
      lines.put(
          "GPUs",
          words(supply.usable().cards(), "GPU", cards)
              + (hasSlices ? " (here a MIG slice counts as its fraction of a GPU)" : ""));
    }
    if (supply.down().cpus() > 0) {
      lines.put(
          "Down or drained",
          Figures.amount(supply.down().cpus())
              + " core-hours"
              + (hasCards ? " and " + Figures.amount(supply.down().cards()) + " GPU-hours" : "")
              + ", not counted above");
    }
    if (cores().seen() + cards.seen() > 0) {
      lines.put(
          "Measured waste",
          "equals "
              + (cards.seen() > 0 ? Figures.amount(cards.wasted() / hours) + " GPUs and " : "")
              + Figures.amount(cores().wasted() / hours)
              + " cores, idle all the time");
    }
    String mark = jobs.energyMark() == Mark.LOWER_BOUND ? "over " : "about ";
    String lack = jobs.get(Summand.UNMETERED_GPU_HOURS) > 0 ? ", without some GPUs" : "";
    lines.put(
        "Energy of jobs", energy(jobs.energyMark() == Mark.NONE ? "" : mark, jobs.kwh(), lack));
    lines.put("Energy of idle nodes", energy(idleIsLeast ? "at least " : "about ", idleKwh, ""));
    String carbon =
        grams().stream()
            .mapToObj(grams -> ", " + Figures.mass(grams) + " CO2e")
            .collect(Collectors.joining());
    lines.put("Energy in all", energy(idleIsLeast ? "over " : mark, kwh(), carbon + lack));
    return lines;
  }

  public Fields json() {
    double cpus = supply.usable().cpus();
    double gpus = supply.usable().cards();
    return Json.object()
        .put("core_hours", cpus, 4)
        .put("card_hours", gpus, 4)
        .putOrNull("allocated_core_percent", allocated(cores(), cpus), 2)
        .putOrNull("used_core_percent", used(cores(), cpus), 2)
        .putOrNull("allocated_gpu_percent", allocated(cards, gpus), 2)
        .putOrNull("used_gpu_percent", used(cards, gpus), 2)
        .putOrNull("idle_energy_kwh", idleKwh, 6)
        .putOrNull("energy_kwh", kwh(), 6)
        .putOrNull("emissions_g", grams(), 3)
        .put("down_core_hours", supply.down().cpus(), 4)
        .put("down_card_hours", supply.down().cards(), 4)
        .putOrNull("wasted_cores", scaled(cores().knownWasted(), 1 / hours), 4)
        .putOrNull("wasted_cards", scaled(cards.knownWasted(), 1 / hours), 4);
  }

  private ResourceLoad cores() {
    return ResourceLoad.cores(jobs);
  }

  /** The jobs' energy and that of the idle capacity. */
  private OptionalDouble kwh() {
    return idleKwh.stream().map(idle -> idle + jobs.get(Summand.ENERGY_KWH)).findAny();
  }

  /** The idle capacity is taken to have drawn at the jobs' mean intensity. */
  private OptionalDouble grams() {
    return jobs.grams().isEmpty()
        ? OptionalDouble.empty()
        : scaled(kwh(), jobs.grams().getAsDouble() / jobs.get(Summand.EMISSIONS_KWH));
  }

  private static String energy(String before, OptionalDouble kwh, String after) {
    return kwh.isEmpty() ? "unknown" : before + Figures.energy(kwh.getAsDouble()) + after;
  }

  private static String words(double capacity, String unit, ResourceLoad load) {
    if (!load.fitsIn(capacity)) {
      return "share unknown: jobs held %s %s-hours, and the known nodes had only %s"
          .formatted(Figures.amount(load.held()), unit, Figures.amount(capacity));
    }
    OptionalDouble used = used(load, capacity);
    return "%s%% of %s %s-hours allocated, and %s"
        .formatted(
            Figures.brief(allocated(load, capacity).orElse(0)),
            Figures.amount(capacity),
            unit,
            used.isPresent()
                ? (load.isAllSeen() ? "" : "at least ")
                    + Figures.brief(used.getAsDouble())
                    + "% really used"
                : "their use is not known");
  }

  private static OptionalDouble allocated(ResourceLoad load, double capacity) {
    return percent(OptionalDouble.of(load.held()), load, capacity);
  }

  private static OptionalDouble used(ResourceLoad load, double capacity) {
    return percent(load.knownUsed(), load, capacity);
  }

  private static OptionalDouble percent(OptionalDouble part, ResourceLoad load, double capacity) {
    return part.stream()
        .filter(_ -> capacity > 0 && load.fitsIn(capacity))
        .map(hours -> Math.min(100, 100 * hours / capacity))
        .findAny();
  }

  private static OptionalDouble scaled(OptionalDouble value, double factor) {
    return value.stream().map(own -> own * factor).findAny();
  }
}
