package jobstats.insight.capacity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import jobstats.core.config.Decimal;
import jobstats.core.fault.Failure;
import jobstats.core.job.Allocation;
import jobstats.core.slurm.Slurm;

/**
 * One cluster's rows of Slurm's event table. Times are in seconds since 1970.
 *
 * @param registrations oldest first
 * @param outages by node, oldest first
 */
record NodeEvents(List<Registration> registrations, Map<String, List<Outage>> outages) {
  static final NodeEvents NONE = new NodeEvents(List.of(), Map.of());

  private static final String FORMAT = "format=NodeName,Start,End,StateRaw,TRES,ClusterNodes";

  /** Keeps them within the native binary's heap. */
  private static final int MOST_EVENTS = 1_000_000;

  /** sacctmgr takes no smaller number for a time. */
  private static final long EARLIEST = 1_000_000;

  /** slurmctld adds one whenever the cluster's nodes or their TRES change. */
  record Registration(long from, long until, Allocation tres, String nodeList) {}

  record Outage(long from, long until, Absence kind, Allocation tres) {}

  /** Why a node has an event. */
  enum Absence {
    DOWN,
    /** Powered down, and woken by any job that needs it. */
    ASLEEP,
    /** In slurm.conf, and so in the cluster's TRES, but not yet there. */
    FUTURE;

    // NODE_STATE_* in slurm.h. Their names in sacctmgr hide one flag behind another.
    private static final long BASE = 0xf;
    private static final long BASE_DOWN = 1;
    private static final long BASE_FUTURE = 6;
    private static final long POWERED_DOWN = 1 << 12;
    private static final long DRAIN_FAIL_OR_MAINT = 1 << 9 | 1 << 13 | 1 << 15;

    static Absence of(long state) {
      if ((state & BASE) == BASE_FUTURE) {
        return FUTURE;
      }
      boolean broken = (state & BASE) == BASE_DOWN || (state & DRAIN_FAIL_OR_MAINT) != 0;
      return (state & POWERED_DOWN) != 0 && !broken ? ASLEEP : DOWN;
    }
  }

  /** Every registration, and the outages that touch the span. Slurmdbd alone answers. */
  static NodeEvents ask(Slurm slurm, String cluster, long from, long until) {
    return new NodeEvents(
        ask(slurm, cluster, List.of("event=cluster", "all_time")).registrations(),
        ask(
                slurm,
                cluster,
                List.of(
                    "event=node",
                    "start=uts" + Math.max(EARLIEST, from),
                    "end=uts" + Math.max(EARLIEST, until)))
            .outages());
  }

  private static NodeEvents ask(Slurm slurm, String cluster, List<String> selection) {
    List<String> arguments =
        new ArrayList<>(List.of("-n", "-P", "show", "event", "clusters=" + cluster, FORMAT));
    arguments.addAll(selection);
    AtomicReference<NodeEvents> events = new AtomicReference<>(NONE);
    slurm
        .command("sacctmgr", arguments)
        .run(
            "",
            in -> events.set(parse(new BufferedReader(new InputStreamReader(in, UTF_8)).lines())));
    return Objects.requireNonNull(events.get());
  }

  /** Reads lines of {@link #FORMAT}. */
  static NodeEvents parse(Stream<String> lines) {
    List<Registration> registrations = new ArrayList<>();
    Map<String, List<Outage>> outages = new HashMap<>();
    Map<String, Allocation> sizes = new HashMap<>();
    int count = 0;
    for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
      String[] row = each.next().split("\\|", -1);
      if (++count > MOST_EVENTS) {
        throw new Failure("there are more than " + MOST_EVENTS + " of them");
      }
      if (row.length != 6) {
        continue;
      }
      long from = number(row[1]);
      long until = number(row[2]) == 0 ? Long.MAX_VALUE : number(row[2]);
      Allocation tres = sizes.computeIfAbsent(row[4], text -> Allocation.parse(text, 1));
      if (!row[0].isEmpty()) {
        outages
            .computeIfAbsent(row[0], _ -> new ArrayList<>())
            .add(new Outage(from, until, Absence.of(number(row[3])), tres));
      } else if (number(row[3]) == 0) {
        // With a state it says that slurmctld was down, while the jobs ran on.
        registrations.add(new Registration(from, until, tres, row[5]));
      }
    }
    registrations.sort(Comparator.comparingLong(Registration::from));
    outages.values().forEach(own -> own.sort(Comparator.comparingLong(Outage::from)));
    return new NodeEvents(registrations, outages);
  }

  /** 0 for Unknown, which is an end that has not come. */
  private static long number(String text) {
    return (long) Decimal.parse(text).orElse(0);
  }
}
