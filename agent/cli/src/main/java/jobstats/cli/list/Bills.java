package jobstats.cli.list;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jobstats.cli.command.Site;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.json.Json;
import jobstats.insight.energy.Energy;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.energy.EnergyConfig;

/** The energy and carbon of listed jobs, at a site that has configured either. Thread-safe. */
final class Bills {
  /** About as much as one call of the carbon API gives. */
  private static final long BLOCK = Duration.ofDays(12).toSeconds();

  private final Log log;
  private final Map<Long, Boolean> fetchedBlocks = new ConcurrentHashMap<>();
  private volatile Optional<Energy> energy = Optional.empty();

  Bills(Site site) {
    log = site.log();
    if (EnergyConfig.isOn(site.config()) || site.config().root().get("carbon").isSet()) {
      try {
        energy = Optional.of(Energy.of(site.config(), log, site.clock()));
      } catch (Failure e) {
        giveUp(e);
      }
    }
  }

  Optional<EnergyBill> of(Job job, Optional<Json.Obj> document) {
    Optional<Energy> current = energy;
    if (current.isEmpty()) {
      return Optional.empty();
    }
    try {
      fetchedBlocks.computeIfAbsent(
          job.start() / BLOCK,
          block -> {
            current
                .get()
                .carbon()
                .ifPresent(carbon -> carbon.prefetch(block * BLOCK, (block + 1) * BLOCK));
            return true;
          });
    } catch (Failure e) {
      giveUp(e);
      return Optional.empty();
    }
    try {
      return Optional.of(current.get().bill(job, document));
    } catch (Failure e) {
      log.debug("no energy for " + job + ": " + Failure.reason(e));
      return Optional.empty();
    }
  }

  private void giveUp(Failure cause) {
    log.warn(Failure.reason(cause) + "\nThe list goes without energy and carbon.");
    energy = Optional.empty();
  }
}
