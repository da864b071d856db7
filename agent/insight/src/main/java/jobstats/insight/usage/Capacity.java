package jobstats.insight.usage;

import gg.jte.generated.insight.JtepoolsGenerated;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.job.PendingJob;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.energy.footprint.ServerSettings;
import jobstats.energy.gpu.Node;
import jobstats.insight.capacity.ClusterNodes;
import jobstats.insight.capacity.NodeSurvey;
import jobstats.insight.capacity.Supply;
import jobstats.insight.table.Html;

/**
 * What clusters or partitions could have given in a period, beside what all their jobs asked.
 *
 * @param total empty if it is unknown, and then a note says why
 * @param pools none unless the question is by month
 * @param notes what the reader has to know, in whole sentences
 */
public record Capacity(Optional<CapacityTotal> total, List<MonthlyPool> pools, List<String> notes) {
  /** For an answer that lacks jobs. */
  public static final Capacity LACKS_JOBS =
      unknown("the answer may lack jobs, which would look like idle nodes.");

  /** {@code reason} ends with a full stop. */
  public static Capacity unknown(String reason) {
    return new Capacity(
        Optional.empty(), List.of(), List.of("The capacity is not shown: " + reason));
  }

  /**
   * Of these partitions, or of the whole clusters if there are none.
   *
   * @param tally of all their jobs. If it is by month, it gets those that still wait too.
   * @param pending gives a cluster's as accounting has them
   */
  public static Capacity of(
      Config site,
      NodeSurvey survey,
      List<String> partitions,
      UsageTally tally,
      Function<String, List<PendingJob>> pending,
      long now) {
    UsagePeriod period = tally.question().period();
    if (now <= period.from()) {
      return unknown("the period has not begun.");
    }
    CapacityNotes notes = new CapacityNotes(survey, partitions, tally, now);
    Optional<String> purged = notes.purgedJobs();
    if (purged.isPresent()) {
      return unknown(purged.get());
    }
    List<MonthlyPool> pools = new ArrayList<>();
    List<String> onQueue = new ArrayList<>();
    if (tally.question().capacity() == UsageQuestion.CapacityDetail.MONTHLY) {
      for (ClusterNodes nodes : survey.clusters()) {
        new CapacityQueue(nodes, partitions, tally, now)
            .add(pending.apply(nodes.cluster()), survey)
            .ifPresent(onQueue::add);
        pools.addAll(MonthlyPool.of(nodes, partitions, tally, now));
      }
    }
    long[] span = {period.from(), Math.min(now, period.until())};
    List<Supply> parts = new ArrayList<>();
    for (ClusterNodes nodes : survey.clusters()) {
      nodes
          .supply(partitions, span, tally.demand().firstStart(nodes.cluster()))
          .ifPresent(parts::addAll);
    }
    Supply supply = Supply.sum(parts);
    Optional<String> obstacle = notes.obstacle(supply);
    if (obstacle.isPresent()) {
      return new Capacity(
          Optional.empty(),
          pools,
          Stream.concat(
                  unknown(obstacle.get()).notes().stream(),
                  pools.isEmpty()
                      ? Stream.empty()
                      : Stream.concat(notes.onNodes().stream(), onQueue.stream()))
              .toList());
    }
    List<Node> today =
        survey.clusters().stream().allMatch(ClusterNodes::knowsToday)
            ? survey.clusters().stream().flatMap(nodes -> nodes.nodes(partitions).stream()).toList()
            : List.of();
    long begin =
        survey.clusters().stream()
            .mapToLong(nodes -> nodes.begin(tally.demand().firstStart(nodes.cluster())))
            .min()
            .orElse(0);
    double sharedGpus =
        survey.clusters().stream().mapToDouble(nodes -> nodes.sharedGpus(partitions)).sum();
    CapacityTotal total =
        CapacityTotal.of(
            tally,
            supply,
            (span[1] - Math.clamp(begin, span[0], span[1] - 1)) / 3600.0,
            today,
            sharedGpus,
            ServerSettings.of(site));
    List<String> sentences = new ArrayList<>(notes.onNodes());
    sentences.addAll(onQueue);
    if (sharedGpus > 0 && total.idleKwh().isPresent()) {
      sentences.add(
          "The idle energy leaves out the GPUs that offer shards or MPS, as Slurm does not record"
              + " when they were free.");
    }
    if (pools.stream()
        .anyMatch(pool -> pool.key() == UsageKey.GPU_MODEL && pool.name().contains("+"))) {
      sentences.add(
          "Jobs that held GPUs of several models are drawn apart, with a + between the models. Each"
              + " model's own figures lack them.");
    }
    return new Capacity(Optional.of(total), pools, sentences);
  }

  public CapacityText text() {
    return new CapacityText(total.map(CapacityTotal::lines).orElse(Map.of()), notes);
  }

  /** Adds the total, if it is known, and the notes. */
  public Fields putTotal(Fields fields) {
    total.ifPresent(known -> fields.put("capacity", known.json()));
    return fields.put("capacity_notes", Json.array(notes.stream().map(Json::of)));
  }

  /** A line for each month of each pool of this kind. */
  public Json months(UsageKey key) {
    return Json.array(pools.stream().filter(pool -> pool.key() == key).flatMap(MonthlyPool::json));
  }

  /** The monthly charts and their tables, for a page that has the styles. */
  public String chartsHtml() {
    return Html.of(out -> JtepoolsGenerated.render(out, null, PoolChart.of(pools)));
  }
}
