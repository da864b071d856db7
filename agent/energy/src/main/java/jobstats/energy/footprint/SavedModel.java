package jobstats.energy.footprint;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;

/** Writes a footprint as a model, in which each group keeps its starts and its GPU-hours. */
public final class SavedModel {
  private SavedModel() {}

  public static String of(ClusterFootprint footprint) {
    List<Group> groups =
        footprint.groups().stream()
            .filter(group -> group.total(Group.Measure.CARD_HOURS) > 0)
            .toList();
    if (groups.isEmpty()) {
      throw new Failure(
          "no job held a GPU in that time, so there is no model to save. Give an earlier -S.");
    }
    double jobHours =
        groups.stream().mapToDouble(group -> group.total(Group.Measure.CONCURRENCY)).sum();
    double allStarts =
        groups.stream().mapToDouble(group -> HourlySeries.total(starts(group))).sum();
    long seconds = Math.max(1, Math.round(jobHours * 3600 / allStarts));
    double gpus =
        groups.stream().mapToDouble(group -> group.total(Group.Measure.CARD_HOURS)).sum()
            / jobHours;
    Server server = footprint.fleet().server();
    StringBuilder text =
        new StringBuilder(
            """
            # A model has one kind of job, so this is the mean one. Each group's calls make up for how its
            # own jobs differ, and keep its GPU-hours. The servers are as many as the busiest hour needs.
            start: %s
            server:
              type: on-premise
              gpus: %s
              gpu_power: %sW
              gpu_idle_power: %sW
              embodied_per_gpu: %skg
              embodied_rest: %skg
              lifespan: %sh
              pue: %s
              carbon_intensity: %s
            job:
              request_duration: %ss
              compute_needed: %s
              ram_needed: 0
              data_transferred: 0
              data_stored: 0
            usage_patterns:
            """
                .formatted(
                    footprint.firstHour(),
                    footprint.gpusPerNode(),
                    plain(server.watts()),
                    plain(server.idleWatts()),
                    plain(server.gpuKg()),
                    plain(server.restKg()),
                    server.lifespan().toHours(),
                    plain(server.pue()),
                    plain(footprint.meanIntensity().orElse(server.intensity())),
                    seconds,
                    plain(gpus)));
    for (Group group : groups) {
      double[] starts = starts(group);
      // JSON's strings are YAML's too.
      String name = JsonWriter.compact(Json.of(group.name()));
      double calls =
          group.total(Group.Measure.CARD_HOURS)
              * 3600
              / (HourlySeries.total(starts) * (double) seconds * gpus);
      String hours =
          Arrays.stream(starts)
              .mapToObj(count -> Long.toString((long) count))
              .collect(Collectors.joining(","));
      text.append(
          "  - name: %s\n    steps: [{name: %s, duration: %ss, calls: %s}]\n    hourly_starts: [%s]\n"
              .formatted(name, name, seconds, plain(calls), hours));
    }
    return text.toString();
  }

  /** A group whose jobs all began earlier gets one start, in the first hour. */
  private static double[] starts(Group group) {
    double[] starts = group.hourly(Group.Measure.STARTS);
    starts[0] += HourlySeries.total(starts) == 0 ? 1 : 0;
    return starts;
  }

  private static String plain(double number) {
    return Figures.significant(number, 10);
  }
}
