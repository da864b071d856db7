package jobstats.insight.usage;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Printable;
import jobstats.insight.capacity.ClusterNodes;
import jobstats.insight.capacity.NodeSurvey;
import jobstats.insight.capacity.Supply;

/** Says why a capacity is unknown, or where it rests on less than Slurm's events. */
record CapacityNotes(NodeSurvey survey, List<String> partitions, UsageTally tally, long now) {
  /** An index that has no job from before the period may have begun after Slurm purged some. */
  Optional<String> purgedJobs() {
    long oldest =
        survey.clusters().stream()
            .mapToLong(nodes -> tally.demand().oldestStart(nodes.cluster()))
            .max()
            .orElse(0);
    return survey
        .rules()
        .purgedBefore(today())
        .map(time -> Math.min(oldest, time.toEpochSecond()))
        .filter(time -> time > period().from())
        .map(
            time ->
                "Slurm may have purged jobs of the period. Begin it on "
                    + period().day(time).plusDays(1)
                    + " or later.");
  }

  /** Why {@code supply} is not that of all the jobs. */
  Optional<String> obstacle(Supply supply) {
    for (ClusterNodes nodes : survey.clusters()) {
      if (!nodes.knowsToday() && (nodes.firstEvent().isEmpty() || !partitions.isEmpty())) {
        return Optional.of("the controller of " + nodes.cluster() + " does not list its nodes.");
      }
      if (nodes.knowsToday()
          && nodes.nodes(partitions).isEmpty()
          && tally.demand().firstStart(nodes.cluster()) < Long.MAX_VALUE) {
        return Optional.of(nodes.cluster() + " no longer has such a partition.");
      }
    }
    return partitions.stream()
        .filter(
            name ->
                survey.clusters().stream().allMatch(nodes -> nodes.nodes(List.of(name)).isEmpty()))
        .map(name -> "Slurm lists no node in a partition " + Printable.quoted(name) + ".")
        .findFirst()
        .or(
            () ->
                Optional.of("Slurm's events show no node in the period.")
                    .filter(_ -> supply.usable().cpus() + supply.down().cpus() == 0));
  }

  List<String> onNodes() {
    List<String> notes = new ArrayList<>();
    survey.clusters().forEach(nodes -> addNotes(nodes, notes));
    ClusterNodes.purgedOutages(survey.rules(), period().from(), today()).ifPresent(notes::add);
    return notes;
  }

  private void addNotes(ClusterNodes nodes, List<String> notes) {
    String cluster = nodes.cluster();
    Optional<Long> first = nodes.firstEvent();
    nodes
        .standIn(period().from(), tally.demand().firstStart(cluster), period().zone())
        .ifPresent(notes::add);
    if (first.isPresent() && !nodes.knowsToday()) {
      notes.add(
          "The controller of "
              + cluster
              + " does not list its nodes, so their idle energy and their partitions are unknown.");
    }
    if (!partitions.isEmpty() && first.isPresent()) {
      notes.add(
          "Slurm keeps no history of partitions, so the capacity on "
              + cluster
              + " is that of the nodes that are in the partition today.");
    }
    boolean byPartition =
        !partitions.isEmpty()
            || tally.question().capacity() == UsageQuestion.CapacityDetail.MONTHLY;
    if (byPartition && nodes.hadOtherNodes(period().from(), period().until())) {
      notes.add(
          "Nodes that are no longer listed on "
              + cluster
              + " count only for a partition that has all of today's nodes, as Slurm does not say"
              + " where they were.");
    }
    if (nodes.hasUncountedGpus()) {
      notes.add(
          "Slurm's accounting does not count the GPUs of "
              + cluster
              + ", so the hours and the energy lack them.");
    }
  }

  private UsagePeriod period() {
    return tally.question().period();
  }

  private ZonedDateTime today() {
    return Instant.ofEpochSecond(now).atZone(period().zone());
  }
}
