package jobstats.lab.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.MonitoredLab;

/**
 * What scripts/soak runs. Exits 1 if a summary is wrong or missing, a working job was cancelled, or
 * anything is left over.
 */
public final class Soak {
  private static final String USAGE = "usage: scripts/soak [--minutes N] [--seed S]";

  private Soak() {}

  public static void main(String[] arguments) throws InterruptedException {
    Map<String, Long> options =
        new HashMap<>(
            Map.of("--minutes", 10L, "--seed", ThreadLocalRandom.current().nextLong(1_000_000)));
    for (int i = 0; i < arguments.length; i += 2) {
      if (!options.containsKey(arguments[i])
          || i + 1 == arguments.length
          || !arguments[i + 1].matches("\\d{1,9}")) {
        System.err.println(USAGE);
        System.exit(2);
      }
      options.put(arguments[i], Long.parseLong(arguments[i + 1]));
    }
    long minutes = Objects.requireNonNull(options.get("--minutes"));
    long seed = Objects.requireNonNull(options.get("--seed"));
    if (minutes < 1 || minutes > 24 * 60) {
      System.err.println("scripts/soak: --minutes takes 1 to 1440.");
      System.exit(2);
    }
    System.out.printf(
        Locale.ROOT,
        "To repeat these jobs and faults: scripts/soak --minutes %d --seed %d%n",
        minutes,
        seed);
    List<String> faults;
    try {
      faults = run(Duration.ofMinutes(minutes), new SplittableRandom(seed));
    } catch (RuntimeException e) {
      faults = List.of("the soak did not finish: " + Failure.reason(e));
    }
    faults.forEach(fault -> System.out.println("FAULT: " + fault));
    System.out.println(
        faults.isEmpty()
            ? "Passed: every summary is right, no working job was cancelled, and nothing is left"
                + " over."
            : "Failed.");
    System.exit(faults.isEmpty() ? 0 : 1);
  }

  private static List<String> run(Duration length, SplittableRandom random)
      throws InterruptedException {
    MonitoredLab cluster = MonitoredLab.start();
    Product product = new Product(cluster);
    Instant end = Instant.now().plus(length);
    Traffic traffic = new Traffic(cluster, random.split());
    GuardRounds guard = new GuardRounds(cluster.lab(), product.site());
    SplittableRandom kills = random.split();
    CompletableFuture<Void> guarding =
        CompletableFuture.runAsync(() -> guard.runUntil(end, kills), Thread::startVirtualThread);
    CompletableFuture<Void> submitting =
        CompletableFuture.runAsync(() -> traffic.submitUntil(end), Thread::startVirtualThread);
    new Outages(cluster, product, random.split()).causeUntil(end);
    submitting.join();
    guarding.join();

    System.out.println("Everything is up again. Waiting for the last jobs and summaries.");
    // What a killed worker left in the spool waits for the next job's end.
    traffic.submitLast();
    Audit audit = new Audit(cluster);
    List<String> faults = new ArrayList<>(audit.of(traffic.submitted()));
    faults.addAll(guard.faults(traffic.idle()));
    faults.addAll(product.stopAndFindLeftovers());
    if (!faults.isEmpty()) {
      System.out.println("The logs are in " + product.saveLogs());
    }
    return faults;
  }
}
