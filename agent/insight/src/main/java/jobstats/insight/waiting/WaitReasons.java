package jobstats.insight.waiting;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.slurm.QueueEntry;

/** Puts each of Slurm's reasons into plain words. One that is not known here is quoted. */
record WaitReasons(WaitContext context, List<QueueEntry> family) {
  private static final String ASK = "Ask the administrators if it lasts.";

  /**
   * How the sentences begin that Slurm gives in place of a code, and a code that means the same.
   */
  private static final Map<String, String> SENTENCES =
      Map.of(
          "ReqNodeNotAvail.*|Nodes required for job are .*", "ReqNodeNotAvail",
          "job requeued in (held|special exit) state", "RequeuedHeld",
          "(launch|user env retrieval) fail.* requeued held", "JobHoldMaxRequeue",
          "Reservation .*(was deleted|is invalid|has ended)", "ReservationDeleted",
          "uid \\d+ not in group permitted.*", "GroupNotAllowed",
          "Job's account not permitted.*", "AccountNotAllowed",
          "Job's QOS not permitted.*", "QOSNotAllowed",
          "RaisedSignal.*", "RaisedSignal");

  /** With the dependencies and the begin time, which still bind when the reason is another. */
  WaitCause cause() {
    QueueEntry job = context.job();
    WaitCause cause = gravest().with(new JobDependencies(context).sentences());
    return job.eligible() > context.now()
        ? cause.with(List.of("It may not start before " + context.time(job.eligible()) + "."))
        : cause;
  }

  /** Slurm's reason, unless the dependencies are the greater obstacle. */
  WaitCause gravest() {
    WaitCause named = named();
    if (context.job().dependency().isEmpty()) {
      return named;
    }
    WaitCause others = new JobDependencies(context).cause();
    return others.outlook().compareTo(named.outlook()) > 0
        ? others.withLimits(named.limits()).with(List.of(named.words())).with(named.details())
        : named;
  }

  private WaitCause named() {
    QueueEntry job = context.job();
    WaitCause cause =
        LimitReason.parse(job.reason())
            .map(limit -> new LimitFinder(context, limit).cause())
            .orElseGet(this::other);
    if (cause.outlook() == Outlook.NEVER
        && job.partitionNames().size() > 1
        && !job.reason().matches("(Dependency|Invalid|Reservation|DeadLine).*")) {
      cause =
          new WaitCause(
                  cause.words(), cause.limits(), cause.details(), Outlook.UNKNOWN, cause.advice())
              .with(
                  List.of(
                      "It may run in several partitions, and this may hold for only one of them."));
    }
    return cause;
  }

  private WaitCause other() {
    QueueEntry job = context.job();
    PlaceCauses place = new PlaceCauses(context);
    String code =
        SENTENCES.entrySet().stream()
            .filter(form -> job.reason().matches(form.getKey()))
            .map(Map.Entry::getValue)
            .findAny()
            .orElse(job.reason());
    return switch (code) {
      case "None", "", "SchedDefer" -> passing("The scheduler has not looked at it yet.");
      case "Priority" -> queued("Jobs of higher priority are ahead of it.").with(place.demands());
      case "Resources" ->
          queued(
                  context.slurm().needsWholeNodes(job)
                      ? "It waits for whole nodes to be free."
                      : "It waits for the cores, memory or GPUs that it needs to be free.")
              .with(place.demands());
      case "Dependency", "DependencyNeverSatisfied" -> new JobDependencies(context).cause();
      case "BeginTime" -> beginTime();
      case "JobArrayTaskLimit" -> throttle();
      case "JobHeldUser" ->
          held("It is held by its owner, or on the owner's behalf.", "Release it");
      case "JobHeldAdmin" ->
          held(
              "An administrator holds it. Slurm does not record which.",
              "The owner cannot undo that. Ask the administrators to release it");
      case "RequeuedHeld" -> held("It was put back in the queue, and held there.", "Release it");
      case "JobHoldMaxRequeue", "JobLaunchFailure" ->
          held(
              "It could not be launched, so Slurm holds it.",
              "Tell the administrators, as a node may be at fault. Then release it");
      case "PartitionTimeLimit" -> place.timeLimit();
      case "PartitionNodeLimit" -> place.nodeLimit();
      case "PartitionDown", "PartitionInactive" ->
          place.refusal("Its partition starts no jobs now.", Outlook.AFTER_ACTION, "State");
      case "PartitionConfig" ->
          place.refusal(
              "It asks for more than its partition has or allows.",
              Outlook.NEVER,
              "TRES",
              "MaxCPUsPerNode");
      case "MaxMemPerLimit" ->
          place.refusal(
              "It asks for more memory than its partition allows.",
              Outlook.NEVER,
              "MaxMemPerNode",
              "MaxMemPerCPU");
      case "AccountNotAllowed" ->
          place.refusal(
              "Its partition does not admit its account.",
              Outlook.NEVER,
              "AllowAccounts",
              "DenyAccounts");
      case "QOSNotAllowed" ->
          place.refusal(
              "Its partition or account does not admit its QOS.",
              Outlook.NEVER,
              "AllowQos",
              "DenyQos");
      case "GroupNotAllowed" ->
          place.refusal(
              "Its partition admits none of the user's groups.", Outlook.NEVER, "AllowGroups");
      case "ReqNodeNotAvail", "NodeDown" -> place.nodes();
      case "BadConstraints" ->
          WaitCause.of(
                  "No set of nodes has what it asks for.",
                  Outlook.NEVER,
                  "Submit it again with a request that some nodes meet.")
              .with(place.demands());
      case "Constraints" ->
          passing("No nodes with the features that it asks for are to be had now.")
              .with(place.demands());
      case "Reservation" -> place.reservation();
      case "ReservationDeleted", "ReservationInvalid" ->
          WaitCause.of(
              "Its reservation is gone, or no longer admits it.",
              Outlook.NEVER,
              "Name another or none with "
                  + context.update("ReservationName=")
                  + ", then "
                  + context.release()
                  + ".");
      case "Licenses" -> place.licenses();
      case "InvalidAccount" -> invalid("account", "Account");
      case "InvalidQOS" -> invalid("QOS", "QOS");
      case "AssociationJobLimit", "AssociationResourceLimit", "AssociationTimeLimit" ->
          unsure("It is at a limit of its account, and Slurm does not say which.");
      case "QOSJobLimit", "QOSResourceLimit", "QOSTimeLimit" ->
          unsure("It is at a limit of a QOS, and Slurm does not say which.");
      case "AccountingPolicy" ->
          unsure("It is at a limit of its account or of a QOS, and Slurm does not say which.");
      case "QOSUsageThreshold" ->
          unsure(
              "Its account has used more of its fair share than the UsageThreshold of its QOS"
                  + " allows.");
      case "Prolog" -> passing("The site's prolog is still running for it.");
      case "Cleaning" -> passing("Slurm is still cleaning up after its last attempt.");
      case "FedJobLock" -> passing("The clusters of the federation are agreeing on which runs it.");
      case "BurstBufferResources" -> passing("Too little burst buffer space is free.");
      case "BurstBufferStageIn" -> passing("Its files are being copied to the burst buffer.");
      case "BurstBufferOperation" -> unsure("An operation on its burst buffer failed.");
      case "PowerNotAvail", "PowerReserved", "MaxPoweredUpNodes" ->
          passing("Starting it now would pass the site's limit on power, or on nodes that are on.");
      case "MpiPortsBusy" -> passing("Too few of the ports kept for MPI are free.");
      case "NvidiaImexChannels" -> passing("No NVIDIA IMEX channel is free for it.");
      case "FrontEndDown", "SystemFailure", "BlockFreeAction", "BlockMaxError" ->
          unsure("A part of the cluster that it needs has failed.");
      case "DeadLine" ->
          WaitCause.of(
              "It can no longer end before its deadline.",
              Outlook.NEVER,
              "Submit it again with a later --deadline.");
      case "NonZeroExitCode", "RaisedSignal", "TimeLimit", "InactiveLimit", "OutOfMemory" ->
          job.held()
              ? held("Its last attempt failed, and it is held.", "Release it")
              : passing("Its last attempt failed, and the scheduler has not looked at it since.");
      default ->
          job.held()
              ? held(quoted() + " It is held.", "When that is put right, release it")
              : unsure(quoted());
    };
  }

  private String quoted() {
    return "Slurm's reason is \"" + Printable.excerpt(context.job().reason(), 300) + "\".";
  }

  private WaitCause queued(String words) {
    long start = context.job().start();
    return WaitCause.of(
            words,
            Outlook.BY_ITSELF,
            "Wait. A job with a shorter time limit or a smaller request fits more gaps.")
        .with(
            start > context.now()
                ? List.of(
                    "Slurm expects it to start at "
                        + context.time(start)
                        + ", but that often changes.")
                : List.of());
  }

  private WaitCause beginTime() {
    return WaitCause.of(
        context.job().restarts() > 0
            ? "Its begin time has not come. Slurm sets one a little ahead when it requeues a job."
            : "Its begin time has not come.",
        Outlook.BY_ITSELF,
        "Wait, or let it start now with " + context.update("StartTime=now") + ".");
  }

  private WaitCause throttle() {
    long running = family.stream().filter(QueueEntry::runs).count();
    String array = JobId.leaderOf(context.job().label());
    return WaitCause.of(
            "Its array already runs as many tasks at once as it may.",
            Outlook.BY_ITSELF,
            "Wait for tasks to end, or allow more with `%s update JobId=%s ArrayTaskThrottle=...`."
                .formatted(context.slurm().typed("scontrol"), array))
        .withLimits(
            family.stream()
                .flatMap(part -> part.tasks().throttle().stream())
                .limit(1)
                .map(
                    most ->
                        new WaitLimit(
                            "array " + array,
                            "ArrayTaskThrottle",
                            "jobs",
                            false,
                            most,
                            1,
                            OptionalLong.of(running)))
                .toList());
  }

  private WaitCause held(String words, String advice) {
    return WaitCause.of(words, Outlook.AFTER_ACTION, advice + " with " + context.release() + ".");
  }

  private WaitCause invalid(String noun, String key) {
    return WaitCause.of(
        "Its " + noun + " no longer exists, or the user may no longer use it.",
        Outlook.NEVER,
        "Name another with " + context.update(key + "=...") + ", or ask the administrators.");
  }

  private static WaitCause passing(String words) {
    return WaitCause.of(words, Outlook.BY_ITSELF, "");
  }

  private static WaitCause unsure(String words) {
    return WaitCause.of(words, Outlook.UNKNOWN, ASK);
  }
}
