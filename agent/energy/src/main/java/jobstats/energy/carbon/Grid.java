package jobstats.energy.carbon;

import java.util.List;

/** A source of intensities. */
interface Grid {
  /** The known periods that overlap a span, in order. */
  List<Period> periods(long start, long end);

  /** The periods that are expected in a span of up to 48 hours from now. */
  default List<Period> forecast(long start, long end) {
    return periods(start, end);
  }

  /** This source, without any wait for the network. */
  default Grid offline() {
    return this;
  }

  String name();
}
