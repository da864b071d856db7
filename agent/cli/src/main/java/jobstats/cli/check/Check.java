package jobstats.cli.check;

import java.util.List;
import jobstats.core.fault.Failure;

/** One thing that can be wrong with an installation. A check changes nothing. */
interface Check {

  /** None if the check does not apply to this site. A {@link Failure} counts as a fault. */
  List<CheckResult> run(Inspection inspection);
}
