package jobstats.web.plot;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jobstats.core.json.Json;

/** One value for each stretch of time; NaN where there is none. */
public final class Points {
  private final float[] values;

  public Points(int size, IntToDoubleFunction value) {
    values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) value.applyAsDouble(i);
    }
  }

  /** What {@code combine} makes of the values that {@code all} have in each stretch. */
  static Points across(List<Points> all, Function<DoubleStream, OptionalDouble> combine) {
    return new Points(
        all.getFirst().size(),
        i ->
            combine
                .apply(all.stream().mapToDouble(points -> points.at(i)).filter(Double::isFinite))
                .orElse(Double.NaN));
  }

  int size() {
    return values.length;
  }

  boolean hasValues() {
    return IntStream.range(0, size()).anyMatch(i -> Float.isFinite(values[i]));
  }

  double at(int index) {
    return values[index];
  }

  Json json() {
    return Json.array(
        IntStream.range(0, size())
            .mapToObj(i -> Float.isFinite(values[i]) ? Json.of(values[i], 3) : Json.Word.NULL));
  }
}
