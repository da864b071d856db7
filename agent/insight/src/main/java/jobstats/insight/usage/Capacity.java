package jobstats.insight.usage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.process.Deadline;
import jobstats.core.slurm.Slurm;
import jobstats.core.text.Figures;
import jobstats.energy.footprint.Fleet;
import jobstats.energy.footprint.Server;
import jobstats.energy.footprint.ServerSettings;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.assessment.Share;
import jobstats.insight.table.Mark;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * What a cluster or a partition could have given in a period, by its nodes of today.
 *
 * @param idleKwh estimated for the cores and GPUs that no job held, with PUE
 */
public record Capacity(Totals jobs, double coreHours, double cardHours, double idleKwh) {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /**
   * Of these partitions, or of the whole cluster if there are none. Empty if Slurm lists no node.
   */
  public static Optional<Capacity> of(
      Config site,
      Slurm slurm,
      Inventory inventory,
      Optional<String> cluster,
      List<String> partitions,
      UsageTally tally,
      long now) {
    List<Node> nodes = inventory.nodes();
    if (!partitions.isEmpty()) {
      // sinfo refuses --partition beside --all, which hidden partitions need.
      List<String> arguments =
          new ArrayList<>(List.of("--all", "--noheader", "--Node", "--format=%R|%N"));
      cluster.ifPresent(name -> arguments.add("--clusters=" + name));
      try {
        Set<String> names =
            Deadline.after(PATIENCE)
                .await(slurm.command("sinfo", arguments)::run)
                .lines()
                .map(line -> line.strip().split("\\|", 2))
                .filter(
                    row ->
                        row.length == 2 && partitions.stream().anyMatch(row[0]::equalsIgnoreCase))
                .map(row -> row[1])
                .collect(Collectors.toSet());
        nodes = nodes.stream().filter(node -> names.contains(node.name())).toList();
      } catch (Failure _) {
        return Optional.empty();
      }
    }
    UsagePeriod period = tally.question().period();
    double hours = (Math.min(now, period.until()) - period.from()) / 3600.0;
    double cpus = nodes.stream().mapToDouble(Node::cpus).sum();
    if (cpus == 0 || hours <= 0) {
      return Optional.empty();
    }
    double cores = nodes.stream().mapToDouble(node -> node.cores(node.cpus())).sum();
    double cards = nodes.stream().mapToDouble(Fleet::cards).sum();
    Totals jobs = tally.total();
    Server server = ServerSettings.of(site);
    // Jobs can have held more than there is today.
    double idleCoreHours = Math.max(0, cpus * hours - jobs.cores().held()) * cores / cpus;
    double idleCardHours = Math.max(0, cards * hours - jobs.get(Summand.CARD_HOURS));
    double wattHours =
        idleCoreHours * tally.config().idleCoreWatts() + idleCardHours * server.idleWatts();
    return Optional.of(
        new Capacity(jobs, cpus * hours, cards * hours, wattHours * server.pue() / 1000));
  }

  /** The jobs' energy and that of the idle capacity. */
  public double kwh() {
    return jobs.get(Summand.ENERGY_KWH) + idleKwh;
  }

  /** The idle capacity is taken to have drawn at the jobs' mean intensity. */
  public OptionalDouble grams() {
    return jobs.grams().stream()
        .map(grams -> grams / jobs.get(Summand.EMISSIONS_KWH) * kwh())
        .findAny();
  }

  /** A title and a sentence for each figure. */
  public Map<String, String> lines() {
    Map<String, String> lines = new LinkedHashMap<>();
    lines.put("Cores", words(coreHours, "core", jobs.cores().held(), jobs.cores()));
    if (cardHours > 0) {
      lines.put("GPUs", words(cardHours, "card", jobs.get(Summand.CARD_HOURS), jobs.gpus()));
    }
    String mark = jobs.energyMark() == Mark.LOWER_BOUND ? "over " : "about ";
    lines.put(
        "Energy of jobs",
        jobs.kwh().isEmpty()
            ? "unknown"
            : (jobs.energyMark() == Mark.NONE ? "" : mark)
                + Figures.energy(jobs.kwh().getAsDouble()));
    lines.put("Energy of idle nodes", "about " + Figures.energy(idleKwh));

    lines.put(
        "Energy in all",
        mark
            + Figures.energy(kwh())
            + grams().stream()
                .mapToObj(grams -> ", " + Figures.mass(grams) + " CO2e")
                .collect(Collectors.joining()));
    return lines;
  }

  public Fields json() {
    return Json.object()
        .put("core_hours", coreHours, 4)
        .put("card_hours", cardHours, 4)
        .putOrNull("allocated_core_percent", percent(jobs.cores().held(), coreHours), 2)
        .putOrNull("used_core_percent", used(coreHours, jobs.cores().held(), jobs.cores()), 2)
        .putOrNull("allocated_gpu_percent", percent(jobs.get(Summand.CARD_HOURS), cardHours), 2)
        .putOrNull(
            "used_gpu_percent", used(cardHours, jobs.get(Summand.CARD_HOURS), jobs.gpus()), 2)
        .put("idle_energy_kwh", idleKwh, 6)
        .put("energy_kwh", kwh(), 6)
        .putOrNull("emissions_g", grams(), 3);
  }

  private static String words(double available, String unit, double held, ResourceHours hours) {
    OptionalDouble used = used(available, held, hours);
    String bound = hours.seenShare().map(Share::percent).orElse(100.0) < 99.5 ? "at least " : "";
    return "%s%% of %s %s-hours allocated, and %s"
        .formatted(
            Figures.brief(100 * held / available),
            Figures.amount(available),
            unit,
            used.isPresent()
                ? bound + Figures.brief(used.getAsDouble()) + "% really used"
                : "their use is not known");
  }

  /** Only what was seen counts as used. A slice's use counts as its part of a card. */
  private static OptionalDouble used(double available, double held, ResourceHours hours) {
    return hours.wasted().isEmpty()
        ? OptionalDouble.empty()
        : percent(held > 0 ? hours.used() * held / hours.held() : 0, available);
  }

  private static OptionalDouble percent(double part, double whole) {
    return Share.of(part, whole).stream().mapToDouble(Share::percent).findAny();
  }
}
