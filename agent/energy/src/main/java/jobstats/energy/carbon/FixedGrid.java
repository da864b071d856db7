package jobstats.energy.carbon;

import java.util.List;
import java.util.Map;

/** The same intensity at all times. */
record FixedGrid(double gramsPerKwh) implements Grid {
  @Override
  public List<Period> periods(long start, long end) {
    return List.of(new Period(start, end, new Intensity(gramsPerKwh, Map.of())));
  }

  @Override
  public String name() {
    return "a fixed intensity";
  }
}
