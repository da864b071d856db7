package jobstats.cli.report;

import java.util.List;
import java.util.stream.Stream;
import jobstats.cli.command.Site;
import jobstats.core.fault.Failure;
import jobstats.core.series.Window;
import jobstats.insight.energy.Energy;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.energy.EnergyConfig;
import jobstats.insight.energy.EnergyJson;
import jobstats.insight.energy.PowerMeter;
import jobstats.insight.energy.PowerProfile;
import org.jspecify.annotations.Nullable;

/**
 * Finds jobs' energy: stored, else measured, else estimated. A fault costs the report only this
 * section.
 */
final class Bills {
  /** The total needs no detail in time. */
  private static final int STEPS = 50;

  private final Site site;
  private @Nullable Energy energy;
  private boolean broken;

  Bills(Site site) {
    this.site = site;
  }

  /**
   * Prometheus is asked only if {@code measure} is set. None where the site has no interest in
   * energy.
   */
  List<EnergyBill> of(List<Subject> subjects, boolean measure) {
    boolean wanted =
        Stream.of("energy", "carbon")
            .anyMatch(section -> site.config().root().get(section).isWritten());
    if (broken || !(wanted || subjects.stream().anyMatch(Bills::hasStoredEnergy))) {
      return List.of();
    }
    try {
      Energy source = energy();
      if (subjects.size() > 1) {
        Window span = Window.around(subjects.stream().map(Subject::job).toList());
        source
            .carbon()
            .ifPresent(carbon -> carbon.prefetch(span.first() / 1000, span.last() / 1000));
      }
      return subjects.stream().map(subject -> bill(source, subject, measure)).toList();
    } catch (Failure e) {
      site.log().warn(Failure.reason(e) + "\nLeaving energy out.");
      broken = true;
      return List.of();
    }
  }

  private EnergyBill bill(Energy source, Subject subject, boolean measure) {
    if (measure && subject.summary().isPresent() && !hasStoredEnergy(subject)) {
      try {
        PowerProfile profile =
            new PowerMeter(site.prometheus(), EnergyConfig.of(site.config()))
                .profile(subject.job(), STEPS);
        return source.bill(source.energy(profile), profile);
      } catch (Failure e) {
        site.log().warn(Failure.reason(e) + "\nEstimating the energy instead.");
      }
    }
    return source.bill(subject.job(), subject.stored());
  }

  private Energy energy() {
    if (energy == null) {
      energy = Energy.of(site.config(), site.log(), site.clock());
    }
    return energy;
  }

  private static boolean hasStoredEnergy(Subject subject) {
    return subject.stored().flatMap(EnergyJson::read).isPresent();
  }
}
