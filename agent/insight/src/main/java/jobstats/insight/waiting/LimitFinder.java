package jobstats.insight.waiting;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.slurm.LimitHolders;
import jobstats.core.slurm.LimitRecord;
import jobstats.core.slurm.QueueEntry;

/** Finds the QOS or the association whose limit a reason means, as Slurm does not name it. */
record LimitFinder(WaitContext context, LimitReason reason) {

  WaitCause cause() {
    List<WaitLimit> limits = reason.ofQos() ? ofQos() : ofAssociations();
    List<String> details =
        limits.isEmpty()
            ? List.of(
                "The limit is %s of %s. Slurm does not show you its value."
                    .formatted(
                        reason.name(),
                        reason.ofQos()
                            ? "QOS " + context.job().qos() + " or of the partition's QOS"
                            : "account " + context.job().account() + " or of an account above it"))
            : List.of();
    return verdict(limits).withLimits(limits).with(details);
  }

  private WaitCause verdict(List<WaitLimit> limits) {
    String holder = reason.ofQos() ? "a QOS" : "its account";
    String noun = reason.noun();
    if (reason.bound().equals("Min")) {
      return WaitCause.of(
          "It asks for less than a QOS demands of each job in " + noun + ".",
          Outlook.NEVER,
          "Submit it again with more, or to another QOS or partition.");
    }
    if (reason.isOnJobAlone() || limits.stream().anyMatch(this::isTooSmall)) {
      boolean timed = reason.subject().equals("wall") || !reason.minutes().isEmpty();
      return WaitCause.of(
          "This job alone asks for more than the limit that " + holder + " sets on " + noun + ".",
          Outlook.NEVER,
          (timed
                  ? "Shorten it with " + context.update("TimeLimit=...") + ", submit it again"
                  : "Submit it again")
              + " within the limit, or ask the administrators to raise that.");
    }
    if (reason.isBudget()) {
      return WaitCause.of(
          "Too little is left of the budget that " + holder + " has for " + noun + ".",
          Outlook.UNKNOWN,
          "It starts if the site lets past use decay, or renews the budget; ask the administrators."
              + " A shorter or smaller job may fit in what is left.");
    }
    String whose =
        switch (reason.per()) {
          case "User" -> "The user's other jobs";
          case "Account" -> "The account's other jobs";
          default -> reason.bound().equals("Max") ? "The user's other jobs" : "Other jobs";
        };
    // Without the value, the job may as well be over the limit by itself.
    return limits.isEmpty()
        ? WaitCause.of(
            "It would pass the limit that " + holder + " sets on " + noun + ".",
            Outlook.UNKNOWN,
            "It starts when other jobs end, unless it is over the limit by itself. The account's"
                + " coordinator or the administrators can tell.")
        : WaitCause.of(
            whose + " leave it no room under the limit that " + holder + " sets on " + noun + ".",
            Outlook.BY_ITSELF,
            "Wait for some of those jobs to end.");
  }

  /** Only where limits are enforced as "safe" does a budget with something left refuse a job. */
  private boolean isTooSmall(WaitLimit limit) {
    return limit.excludesJob()
        && (!reason.isBudget() || limit.used().orElse(limit.value()) < limit.value());
  }

  private List<WaitLimit> ofQos() {
    QueueEntry job = context.job();
    List<WaitLimit> own = inQos(job.qos(), "QOS " + job.qos());
    List<WaitLimit> all = new ArrayList<>();
    List<Map<String, String>> partitions = context.partitions();
    for (Map<String, String> partition : partitions) {
      String qos = partition.getOrDefault("QoS", "N/A");
      List<WaitLimit> theirs =
          qos.equals("N/A") || qos.equals(job.qos())
              ? List.of()
              : inQos(qos, "QOS " + qos + " (partition " + partition.get("PartitionName") + ")");
      Map<String, WaitLimit> byResource = new LinkedHashMap<>();
      holders()
          .inOrder(job.qos(), own, theirs)
          .forEach(limit -> byResource.putIfAbsent(limit.resource(), limit));
      all.addAll(byResource.values());
    }
    List<WaitLimit> set = partitions.isEmpty() ? own : all.stream().distinct().toList();
    List<WaitLimit> reached = set.stream().filter(WaitLimit::isReached).toList();
    boolean showsUse =
        switch (reason.per()) {
          case "User" -> context.reader().user(job.uid());
          case "Account" -> context.reader().account(job.account());
          default -> context.reader().everyone();
        };
    // Slurm may count more than the job asks for, such as a core's other thread.
    return shown(reached.isEmpty() && !partitions.isEmpty() ? set : reached, showsUse);
  }

  private List<WaitLimit> inQos(String name, String holder) {
    return context.slurm().qos(name).stream()
        .map(
            qos ->
                switch (reason.per()) {
                  case "User" -> qos.ofUser(context.job().uid());
                  case "Account" -> qos.ofAccount(context.job().account());
                  default -> qos;
                })
        .flatMap(record -> limits(record, holder).stream())
        .toList();
  }

  /** As Slurm does, from the user's association upwards to the first limit that is reached. */
  private List<WaitLimit> ofAssociations() {
    QueueEntry job = context.job();
    List<WaitLimit> own =
        holders().own().stream()
            .filter(record -> record.get("ID").equals("" + job.association()))
            .flatMap(
                record ->
                    limits(record, "user " + job.user() + " in account " + job.account()).stream())
            .toList();

    if (!reason.bound().equals("Grp")) {
      return own.stream().anyMatch(WaitLimit::isReached) ? reached(own) : own;
    }
    if (!reached(own).isEmpty()) {
      return reached(own);
    }
    List<WaitLimit> set = new ArrayList<>(own);
    boolean reachedRoot = false;
    Iterator<LimitRecord> accounts =
        holders()
            .accounts(name -> context.reader().account(name) || context.mayRead("usage"))
            .iterator();
    while (accounts.hasNext()) {
      LimitRecord record = accounts.next();
      String account = record.get("Account");
      boolean manages = context.reader().account(account);
      List<WaitLimit> limits =
          limits(
              record, (account.equals(job.account()) ? "account " : "parent account ") + account);
      if (!reached(limits).isEmpty()) {
        return shown(reached(limits), manages);
      }
      set.addAll(shown(limits, manages));
      reachedRoot = record.get("ParentAccount").isEmpty();
    }
    // The limit may be that of an account which the reader is not shown.
    return reachedRoot ? set : List.of();
  }

  private LimitHolders holders() {
    return LimitHolders.of(context.slurm(), context.job().user(), context.job().account());
  }

  /** Those of the reason's kind, on resources that the job needs. */
  private List<WaitLimit> limits(LimitRecord record, String holder) {
    QueueEntry job = context.job();
    long minutes = job.timeLimit() / 60;
    List<WaitLimit> limits = new ArrayList<>();
    for (LimitRecord.Amount amount : record.amounts(reason.key())) {
      String tres = amount.resource();
      if (!reason.concerns(tres)
          || (tres.contains("/") && job.asks(tres) == 0 && !reason.bound().equals("Min"))) {
        continue;
      }
      boolean wall = reason.subject().equals("wall");
      long asked = wall ? minutes : tres.isEmpty() ? 1 : job.asks(tres);
      boolean inMinutes = !reason.minutes().isEmpty();
      limits.add(
          new WaitLimit(
              holder,
              reason.name(),
              wall ? "time" : tres.isEmpty() ? "jobs" : tres,
              inMinutes,
              amount.value(),
              reason.per().equals("Node")
                  ? Math.ceilDiv(asked, job.request().nodes())
                  : inMinutes ? asked * minutes : asked,
              amount.used()));
    }
    return limits;
  }

  private static List<WaitLimit> reached(List<WaitLimit> limits) {
    return limits.stream().filter(WaitLimit::isReached).toList();
  }

  private static List<WaitLimit> shown(List<WaitLimit> limits, boolean withUse) {
    return withUse ? limits : limits.stream().map(WaitLimit::withoutUse).toList();
  }
}
