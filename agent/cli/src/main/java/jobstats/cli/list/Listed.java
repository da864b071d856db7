package jobstats.cli.list;

import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.Summary;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.usage.Efficiency;

/** A job that has started, and what is known of its use. */
record Listed(Efficiency efficiency, Source source, Optional<EnergyBill> bill) {
  /** Where the efficiencies come from, or why there are none. */
  enum Source {
    SUMMARY,
    INCOMPLETE,
    SLURM,
    NONE,
    CORRUPT
  }

  static Listed of(JobDetails details, Optional<Js1> stored, Bills bills) {
    Optional<Json.Obj> document;
    try {
      document = stored.filter(comment -> !comment.isMarker()).map(Js1::document);
    } catch (Failure _) {
      return new Listed(
          Efficiency.of(details, Optional.empty()),
          Source.CORRUPT,
          bills.of(details.job(), Optional.empty()));
    }
    Optional<Summary> summary = document.map(SummaryJson::read);
    Efficiency efficiency = Efficiency.of(details, summary);
    return new Listed(efficiency, source(efficiency, summary), bills.of(details.job(), document));
  }

  private static Source source(Efficiency efficiency, Optional<Summary> summary) {
    if (efficiency.fromSlurm()) {
      return efficiency.cpu().isPresent() || efficiency.memory().isPresent()
          ? Source.SLURM
          : Source.NONE;
    }
    return summary.orElseThrow().incomplete() ? Source.INCOMPLETE : Source.SUMMARY;
  }

  OptionalDouble kwh() {
    return bill.isPresent() ? bill.get().kwh() : OptionalDouble.empty();
  }

  OptionalDouble grams() {
    return bill.isPresent() ? bill.get().grams() : OptionalDouble.empty();
  }

  /** Whether the energy is measured or estimated, and which part it lacks. */
  String energyBasis() {
    return bill.map(EnergyBill::energy)
        .filter(energy -> energy.kwh().isPresent())
        .map(
            energy ->
                energy.missing(job()).stream()
                    .reduce(energy.basis(), (basis, part) -> basis + " without " + part))
        .orElse("unknown");
  }

  JobDetails details() {
    return efficiency.details();
  }

  Job job() {
    return details().job();
  }
}
