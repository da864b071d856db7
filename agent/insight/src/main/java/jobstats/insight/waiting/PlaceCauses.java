package jobstats.insight.waiting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.core.job.SlurmAmount;
import jobstats.core.slurm.QueueEntry;
import jobstats.core.text.Figures;

/** The reasons that lie with a job's partition, nodes, reservation or licences. */
record PlaceCauses(WaitContext context) {
  private static final Pattern LICENSE = Pattern.compile("([^,;|:*]+)(?:[:*](\\d{1,9}))?");

  WaitCause timeLimit() {
    List<WaitLimit> limits = new ArrayList<>();
    for (Map<String, String> partition : context.partitions()) {
      SlurmAmount.seconds(partition.getOrDefault("MaxTime", ""))
          .ifPresent(
              most ->
                  limits.add(
                      limit(
                          partition,
                          "MaxTime",
                          "time",
                          most / 60,
                          context.job().timeLimit() / 60)));
    }
    return WaitCause.of(
            "Its time limit is longer than its partition allows.",
            Outlook.NEVER,
            "Shorten it with " + context.update("TimeLimit=...") + ", or " + move())
        .withLimits(limits.stream().filter(WaitLimit::excludesJob).toList());
  }

  WaitCause nodeLimit() {
    List<WaitLimit> limits = new ArrayList<>();
    for (Map<String, String> partition : context.partitions()) {
      for (String key : List.of("MinNodes", "MaxNodes", "TotalNodes")) {
        SlurmAmount.count(partition.getOrDefault(key, "")).stream()
            .mapToObj(
                value -> limit(partition, key, "node", value, context.job().request().nodes()))
            .filter(WaitLimit::excludesJob)
            .forEach(limits::add);
      }
    }
    return limits.isEmpty()
        ? WaitCause.of(
            "Its partition does not allow that number of nodes, or has too few that work.",
            Outlook.UNKNOWN,
            "Compare the request with `" + context.slurm().typed("sinfo") + " --long`.")
        : WaitCause.of(
                "Its partition does not allow that number of nodes.",
                Outlook.NEVER,
                "Submit it again within the limit, or " + move())
            .withLimits(limits);
  }

  /** A partition that will not run the job, with those of its settings that bear on it. */
  WaitCause refusal(String words, Outlook outlook, String... keys) {
    List<String> settings = new ArrayList<>();
    for (Map<String, String> partition : context.partitions()) {
      settings.add(
          Stream.of(keys)
              .filter(partition::containsKey)
              .map(key -> key + "=" + partition.get(key))
              .collect(
                  Collectors.joining(
                      ", ", "Partition " + partition.get("PartitionName") + " has ", ".")));
    }
    String first =
        outlook == Outlook.NEVER
            ? "Submit it again with a request that fits"
            : "Wait for the administrators to open the partition";
    return WaitCause.of(words, outlook, first + ", or " + move()).with(settings);
  }

  WaitCause nodes() {
    String reason = context.job().reason();
    if (reason.contains("maintenance")) {
      return maintenance();
    }
    String[] named = reason.split("UnavailableNodes:", 2);
    return WaitCause.of(
            "Nodes that it needs are down, drained or reserved for other jobs.",
            Outlook.UNKNOWN,
            "It starts when they are free and in service. `"
                + context.slurm().typed("sinfo")
                + " -R` says why nodes are out of service.")
        .with(
            named.length == 2 && !named[1].isBlank()
                ? List.of("Unavailable: " + Printable.excerpt(named[1], 200) + ".")
                : List.of())
        .with(demands());
  }

  /** What narrows the job's choice of nodes. */
  List<String> demands() {
    QueueEntry job = context.job();
    List<String> demands = new ArrayList<>();
    if (context.slurm().needsWholeNodes(job)) {
      demands.add(
          "It shares no node, by --exclusive or its partition's rule, so one other job on a node"
              + " keeps it out.");
    }
    if (!job.requiredNodes().isEmpty()) {
      demands.add("It asks for the nodes " + Printable.excerpt(job.requiredNodes(), 200) + ".");
    }
    if (!job.features().isEmpty()) {
      demands.add("It asks for the features " + Printable.excerpt(job.features(), 200) + ".");
    }
    return demands;
  }

  WaitCause reservation() {
    List<String> names = JobScope.items(context.job().reservation());
    List<Map<String, String>> own =
        context.slurm().reservations().stream()
            .filter(one -> names.contains(one.getOrDefault("ReservationName", "")))
            .toList();
    boolean ahead =
        !own.isEmpty() && own.stream().allMatch(one -> number(one, "StartTime") > context.now());
    return WaitCause.of(
            ahead
                ? "Its reservation has not begun."
                : names.isEmpty()
                    ? "A reservation keeps the resources that it needs."
                    : "Its reservation, "
                        + context.job().reservation()
                        + ", has no room for it now.",
            ahead ? Outlook.BY_ITSELF : Outlook.UNKNOWN,
            names.isEmpty()
                ? ""
                : "Wait, or leave the reservation with " + context.update("ReservationName=") + ".")
        .with(own.stream().map(this::period).toList());
  }

  WaitCause licenses() {
    List<WaitLimit> limits = new ArrayList<>();
    for (MatchResult one : LICENSE.matcher(context.job().licenses()).results().toList()) {
      Map<String, String> fields = context.slurm().license(one.group(1));
      if (fields.containsKey("Total")) {
        limits.add(
            new WaitLimit(
                "licence " + one.group(1),
                "Total",
                "license/" + one.group(1),
                false,
                number(fields, "Total"),
                one.group(2) == null ? 1 : Long.parseLong(one.group(2)),
                context.reader().everyone()
                    ? OptionalLong.of(number(fields, "Used"))
                    : OptionalLong.empty()));
      }
    }
    return WaitCause.of(
            "Too few of the licences that it asks for are free.",
            Outlook.BY_ITSELF,
            "Wait for the jobs that hold them to end.")
        .withLimits(limits);
  }

  private WaitCause maintenance() {
    List<String> next =
        !context.mayRead("reservations")
            ? List.of()
            : context.slurm().reservations().stream()
                .filter(one -> one.getOrDefault("Flags", "").contains("MAINT"))
                .filter(one -> number(one, "EndTime") > context.now())
                .sorted(Comparator.comparingLong(one -> number(one, "StartTime")))
                .limit(2)
                .map(this::period)
                .toList();
    return WaitCause.of(
            "Its nodes are reserved for maintenance before its time limit would end.",
            Outlook.BY_ITSELF,
            "It starts after the maintenance. If that is still ahead and the job can end before it,"
                + " shorten it with "
                + context.update("TimeLimit=...")
                + ".")
        .with(next);
  }

  private String period(Map<String, String> reservation) {
    return "Reservation %s lasts from %s to %s."
        .formatted(
            reservation.get("ReservationName"),
            context.time(number(reservation, "StartTime")),
            Figures.minute(number(reservation, "EndTime"), context.zone()));
  }

  private String move() {
    return "move it with " + context.update("Partition=...") + ".";
  }

  private static long number(Map<String, String> fields, String key) {
    return (long) SlurmAmount.count(fields.getOrDefault(key, "")).orElse(0);
  }

  private static WaitLimit limit(
      Map<String, String> partition, String key, String resource, double value, long asked) {
    return new WaitLimit(
        "partition " + partition.get("PartitionName"),
        key,
        resource,
        false,
        (long) value,
        asked,
        OptionalLong.empty());
  }
}
