package jobstats.core.series;

/**
 * The card that a GPU is, or is a part of.
 *
 * @param model its name, if the exporter gives one
 * @param id tells it from the node's other cards
 * @param divided whether the GPU may be only a MIG slice or a partition of it
 */
public record Card(String model, String id, boolean divided) {
  public static final Card NONE = new Card("", "", false);
}
