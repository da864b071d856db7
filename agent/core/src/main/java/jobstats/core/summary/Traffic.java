package jobstats.core.summary;

/**
 * What went through one {@link Channel}, in bytes.
 *
 * @param operations on metadata, such as opens and lookups; 0 where the channel counts none
 */
public record Traffic(double read, double written, double operations) {
  public Traffic plus(Traffic other) {
    return new Traffic(read + other.read, written + other.written, operations + other.operations);
  }
}
