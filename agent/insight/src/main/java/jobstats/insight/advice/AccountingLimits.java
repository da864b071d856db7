package jobstats.insight.advice;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.slurm.LimitHolders;
import jobstats.core.slurm.LimitRecord;
import org.jspecify.annotations.Nullable;

/**
 * What QOS and associations allow one job. A limit of a QOS takes the place of the association's.
 * Limits on several jobs together count too, as one job that is over them never starts. Budgets do
 * not. Memory is in MiB, and each limit is {@link #NONE} if nobody sets it.
 */
final class AccountingLimits {
  static final double NONE = Double.MAX_VALUE;

  /** The association's limits that a QOS's LimitFactor multiplies. */
  private static final List<String> SCALED = List.of("MaxTRESPJ", "GrpTRES", "GrpTRESRunMins");

  private final Cluster cluster;
  private final JobOwner owner;
  private final LimitHolders holders;
  private final Supplier<String> findQos;
  private final Map<String, LimitRecord> byQos = new HashMap<>();
  private @Nullable String qos;
  private @Nullable List<LimitRecord> own;
  private @Nullable List<LimitRecord> accounts;

  AccountingLimits(Cluster cluster, JobOwner owner, Supplier<String> findQos) {
    this.cluster = cluster;
    this.owner = owner;
    this.holders = cluster.limitHolders(owner);
    this.findQos = findQos;
  }

  /** The job's QOS, which can cost a call of sacct. */
  String qos() {
    qos = qos == null ? findQos.get() : qos;
    return qos;
  }

  /** Whether the user has an association for the partition, as far as Slurm shows any. */
  boolean admits(Partition partition) {
    return own().isEmpty() || association(partition).isPresent();
  }

  /** The least of a resource that a QOS demands of the job; 0 if none does. */
  double least(Partition partition, String resource) {
    return cluster.anyQosHasMinimum() ? ofQos(partition, "MinTRESPJ", resource).orElse(0) : 0;
  }

  /** The most of a resource that a job with a time limit of {@code seconds} can have. */
  double most(Partition partition, String resource, long seconds) {
    double held = tightest(partition, resource, "MaxTRESPJ", "GrpTRES", "MaxTRESPU", "MaxTRESPA");
    double minutes = mostMinutes(partition, resource);
    return minutes == NONE || seconds == 0
        ? held
        : Math.min(held, Math.floor(minutes * 60 / (double) seconds));
  }

  double mostPerNode(Partition partition, String resource) {
    return limit(partition, "MaxTRESPN", resource);
  }

  /** The longest time limit for a job that holds these amounts of resources. */
  double mostSeconds(Partition partition, Map<String, Double> held) {
    double minutes = limit(partition, "MaxWallPJ", "");
    for (Map.Entry<String, Double> amount : held.entrySet()) {
      double most = amount.getValue() > 0 ? mostMinutes(partition, amount.getKey()) : NONE;
      minutes = most == NONE ? minutes : Math.min(minutes, Math.floor(most / amount.getValue()));
    }
    return minutes == NONE ? NONE : 60 * minutes;
  }

  /** Whether the job's QOS gives it more time than the partition's MaxTime. */
  boolean liftsMaxTime(Partition partition) {
    return 60 * ofQos(partition, "MaxWallPJ", "").orElse(0) > (double) partition.maxSeconds()
        && cluster.hasFlag(qos(), "PartitionTimeLimit");
  }

  /** The most that the amount of a resource times the minutes of the time limit can be. */
  private double mostMinutes(Partition partition, String resource) {
    return tightest(
        partition,
        resource,
        "MaxTRESMinsPJ",
        "GrpTRESRunMins",
        "MaxTRESRunMinsPU",
        "MaxTRESRunMinsPA");
  }

  private double tightest(Partition partition, String resource, String... keys) {
    return Stream.of(keys).mapToDouble(key -> limit(partition, key, resource)).min().orElse(NONE);
  }

  private double limit(Partition partition, String key, String resource) {
    return ofQos(partition, key, resource)
        .orElseGet(() -> ofAssociations(partition, key, resource));
  }

  private OptionalDouble ofQos(Partition partition, String key, String resource) {
    return holders
        .inOrder(
            qos(),
            values(qosRecord(qos()), key, resource),
            values(qosRecord(partition.qos()), key, resource))
        .stream()
        .mapToDouble(Long::doubleValue)
        .findFirst();
  }

  private double ofAssociations(Partition partition, String key, String resource) {
    OptionalDouble least =
        Stream.concat(
                association(partition).stream(),
                key.startsWith("Grp") ? accounts().stream() : Stream.empty())
            .flatMap(record -> values(record, key, resource).stream())
            .mapToDouble(Long::doubleValue)
            .min();
    return least.isPresent() && SCALED.contains(key)
        ? Math.floor(least.getAsDouble() * limitFactor(partition))
        : least.orElse(NONE);
  }

  private double limitFactor(Partition partition) {
    Function<String, List<Double>> factor =
        name ->
            cluster.qos(name).isPresent() ? cluster.limitFactor(name).stream().toList() : List.of();
    return holders.inOrder(qos(), factor.apply(qos()), factor.apply(partition.qos())).stream()
        .findFirst()
        .orElse(1.0);
  }

  private Optional<LimitRecord> association(Partition partition) {
    return Stream.of(partition.name(), "")
        .flatMap(name -> own().stream().filter(one -> one.get("Partition").equalsIgnoreCase(name)))
        .findFirst();
  }

  private List<LimitRecord> own() {
    if (own == null) {
      own = owner.user().isEmpty() || owner.account().isEmpty() ? List.of() : holders.own();
    }
    return own;
  }

  private List<LimitRecord> accounts() {
    if (accounts == null) {
      accounts = own().isEmpty() ? List.of() : holders.accounts(_ -> true).toList();
    }
    return accounts;
  }

  /** A QOS's line without its other users and accounts, of which it can have thousands. */
  private LimitRecord qosRecord(String name) {
    return byQos.computeIfAbsent(
        name,
        _ -> {
          LimitRecord whole = cluster.qos(name).orElse(new LimitRecord(""));
          return new LimitRecord(
              String.join(
                  " ",
                  whole.line().split(" Account Limits", 2)[0],
                  whole.ofAccount(owner.account()).line(),
                  whole.ofUser(owner.uid()).line()));
        });
  }

  private static List<Long> values(LimitRecord record, String key, String resource) {
    return record.amounts(key).stream()
        .filter(amount -> amount.resource().equalsIgnoreCase(resource))
        .map(LimitRecord.Amount::value)
        .toList();
  }
}
