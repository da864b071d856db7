package jobstats.insight.compare;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import jobstats.core.json.Json;
import jobstats.insight.compare.Contrast.Reading;

/** Something in which runs can differ. */
sealed interface RunFact {
  String title();

  Contrast contrast(ComparedRun own, List<ComparedRun> others);

  /**
   * A text, which is empty if unknown. It differs if most of the others agree on another, or if
   * none of them has it and it is not one that {@code changesAnyway}.
   */
  record Label(
      String name,
      String title,
      Function<ComparedRun, String> text,
      boolean changesAnyway,
      String meaning)
      implements RunFact {
    @Override
    public Contrast contrast(ComparedRun own, List<ComparedRun> others) {
      String mine = text.apply(own);
      List<String> theirs = others.stream().map(text).filter(one -> !one.isEmpty()).toList();
      String commonest =
          theirs.stream()
              .max(Comparator.comparingInt(one -> Collections.frequency(theirs, one)))
              .orElse("");
      boolean agreed = 2 * Collections.frequency(theirs, commonest) > theirs.size();
      boolean differs =
          !mine.isEmpty()
              && !theirs.isEmpty()
              && (agreed ? !mine.equals(commonest) : !changesAnyway && !theirs.contains(mine));
      List<String> distinct = theirs.stream().distinct().toList();
      String usual =
          agreed || distinct.isEmpty()
              ? commonest
              : distinct.size() <= 3 ? String.join(" or ", distinct) : "various";
      return new Contrast(
          name,
          title,
          Reading.of(mine),
          Reading.of(usual),
          Contrast.whose(others),
          differs,
          differs ? meaning : "");
    }
  }

  /**
   * A number, which is NaN if unknown. It differs if it lies outside the others' usual range, and
   * from their median by at least {@code step} and by the {@code ratio}.
   */
  record Amount(
      String name,
      String title,
      ToDoubleFunction<ComparedRun> value,
      DoubleFunction<String> spelling,
      double step,
      double ratio,
      String ifMore,
      String ifLess)
      implements RunFact {
    @Override
    public Contrast contrast(ComparedRun own, List<ComparedRun> others) {
      double mine = value.applyAsDouble(own);
      double[] theirs =
          others.stream().mapToDouble(value).filter(Double::isFinite).sorted().toArray();
      if (theirs.length == 0) {
        return new Contrast(
            name, title, reading(mine), Reading.UNKNOWN, Contrast.whose(others), false, "");
      }
      double median = quantile(theirs, 0.5);
      double low = quantile(theirs, 0.25);
      double high = quantile(theirs, 0.75);
      double fence = 1.5 * (high - low);
      boolean differs =
          Double.isFinite(mine)
              && (mine < low - fence || mine > high + fence)
              && Math.abs(mine - median) >= step
              && Math.max(mine, median) >= ratio * Math.min(mine, median);
      return new Contrast(
          name,
          title,
          reading(mine),
          reading(median),
          Contrast.whose(others),
          differs,
          !differs ? "" : mine > median ? ifMore : ifLess);
    }

    Amount meaning(String more, String less) {
      return new Amount(name, title, value, spelling, step, ratio, more, less);
    }

    private Reading reading(double number) {
      return Double.isFinite(number)
          ? new Reading(spelling.apply(number), Json.of(number, 2))
          : Reading.UNKNOWN;
    }

    private static double quantile(double[] sorted, double share) {
      double place = share * (sorted.length - 1);
      int below = (int) place;
      return sorted[below] + (place - below) * (sorted[(int) Math.ceil(place)] - sorted[below]);
    }
  }

  /**
   * An amount that summaries store only where it occurred. If it is known of only a few others,
   * those are the few that had it, and they do not stand for the rest.
   */
  record Hindrance(Amount amount) implements RunFact {
    @Override
    public String title() {
      return amount.title();
    }

    @Override
    public Contrast contrast(ComparedRun own, List<ComparedRun> others) {
      List<ComparedRun> summarised =
          others.stream().filter(run -> run.assessment().summary().isPresent()).toList();
      if (2 * summarised.stream().mapToDouble(amount.value()).filter(Double::isFinite).count()
          > summarised.size()) {
        return amount.contrast(own, others);
      }
      double mine = amount.value().applyAsDouble(own);
      return new Contrast(
          amount.name(),
          title(),
          amount.reading(mine),
          Reading.UNKNOWN,
          Contrast.whose(others),
          false,
          mine >= amount.step() ? amount.ifMore() : "");
    }
  }
}
