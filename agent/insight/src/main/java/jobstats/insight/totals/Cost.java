package jobstats.insight.totals;

import java.util.List;
import java.util.stream.Stream;

/**
 * What hours that were held cost.
 *
 * @param rates the names of the rates that priced them, oldest first
 */
public record Cost(double amount, List<String> rates) {
  static final Cost NONE = new Cost(0, List.of());

  Cost plus(Cost other) {
    return new Cost(
        amount + other.amount,
        rates.containsAll(other.rates)
            ? rates
            : Stream.concat(rates.stream(), other.rates.stream()).distinct().sorted().toList());
  }
}
