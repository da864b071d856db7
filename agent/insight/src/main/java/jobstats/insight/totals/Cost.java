package jobstats.insight.totals;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;

/**
 * What hours that were held cost.
 *
 * @param rates the names of the rates that priced them, oldest first
 */
public record Cost(double amount, List<String> rates) {
  static final Cost NONE = new Cost(0, List.of());

  private static final String UNPRICED = "none for ";

  /** Of hours in a partition that has no rate, where others have. */
  public static Cost unpriced(String partition) {
    return new Cost(0, List.of(UNPRICED + partition));
  }

  /** A sentence on the partitions that have no rate, if it has hours of any. */
  public Optional<String> gap() {
    List<String> partitions =
        rates.stream()
            .filter(name -> name.startsWith(UNPRICED))
            .map(name -> Printable.quoted(name.substring(UNPRICED.length())))
            .toList();
    return Optional.of(
            "Hours in partition "
                + String.join(", ", partitions)
                + " cost nothing, as neither it nor `default` has a rate for their time.")
        .filter(_ -> !partitions.isEmpty());
  }

  Cost plus(Cost other) {
    return new Cost(
        amount + other.amount,
        rates.containsAll(other.rates)
            ? rates
            : Stream.concat(rates.stream(), other.rates.stream()).distinct().sorted().toList());
  }
}
