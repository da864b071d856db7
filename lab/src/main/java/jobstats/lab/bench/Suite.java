package jobstats.lab.bench;

import java.util.List;

/** Some related measurements. {@code JobEndSuite} is run as {@code scripts/bench job-end}. */
interface Suite {
  /** Measures, and throws if the product did not do the work that was timed. */
  List<Figure> run(Rig rig);
}
