package jobstats.lab.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.MonitoredLab;

/** Kills one or two things at a time with SIGKILL, and brings them back some seconds later. */
final class Outages {
  private enum Victim {
    PROMETHEUS,
    MARIADB,
    SLURMDBD,
    WORKER,
    DAEMON
  }

  private final MonitoredLab cluster;
  private final Product product;
  private final SplittableRandom random;

  Outages(MonitoredLab cluster, Product product, SplittableRandom random) {
    this.cluster = cluster;
    this.product = product;
    this.random = random;
  }

  void causeUntil(Instant end) throws InterruptedException {
    Instant began = Instant.now();
    while (Instant.now().isBefore(end)) {
      Thread.sleep(Duration.ofMillis(random.nextLong(2000, 9000)));
      Set<Victim> victims = EnumSet.of(pick(), pick());
      Duration outage = Duration.ofMillis(random.nextLong(200, 8000));
      System.out.printf(
          Locale.ROOT,
          "%4d s  killing %s for %.1f s%n",
          Duration.between(began, Instant.now()).toSeconds(),
          victims,
          outage.toMillis() / 1e3);
      victims.forEach(victim -> killerOf(victim).run());
      Thread.sleep(outage);
      revive(victims);
    }
  }

  private Victim pick() {
    return Victim.values()[random.nextInt(Victim.values().length)];
  }

  private Runnable killerOf(Victim victim) {
    return switch (victim) {
      case PROMETHEUS -> cluster.prometheus()::kill;
      case MARIADB -> () -> cluster.lab().kill(Daemon.MARIADB);
      case SLURMDBD -> () -> cluster.lab().kill(Daemon.SLURMDBD);
      case WORKER -> product::killWorker;
      case DAEMON -> product::killDaemon;
    };
  }

  /** The next job's epilog starts a worker. */
  private void revive(Set<Victim> victims) {
    if (victims.contains(Victim.PROMETHEUS)) {
      cluster.prometheus().restart();
    }
    // slurmdbd may have exited on losing its database. Starting what runs does nothing.
    cluster.lab().start(Daemon.MARIADB);
    cluster.lab().start(Daemon.SLURMDBD);
    if (victims.contains(Victim.DAEMON)) {
      product.startDaemon();
    }
  }
}
