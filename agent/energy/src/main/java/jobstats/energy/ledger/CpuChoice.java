package jobstats.energy.ledger;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.energy.cpu.CpuProfile;
import jobstats.energy.cpu.CpuProfiles;

/**
 * Which CPU a user's job ran on.
 *
 * @param own those of the user's cpu_profiles.json
 * @param configured those of the user's configuration, or else of the site's
 */
public record CpuChoice(List<CpuProfile> own, CpuProfiles configured) {
  public CpuProfile named(String name) {
    String fix = " is not known. Add its name, cores and tdp to ~/.guilt/cpu_profiles.json.";
    return own.stream()
        .filter(profile -> profile.isNamed(name))
        .findFirst()
        .or(() -> configured.named(name))
        .orElseThrow(() -> new Failure("the CPU profile " + Printable.quoted(name) + fix));
  }

  CpuProfile forNode(String node) {
    String fix = "Name one, as in --cpu-profile \"AMD EPYC 9654\".";
    return configured
        .forNode(node)
        .or(() -> own.size() == 1 ? Optional.of(own.getFirst()) : Optional.empty())
        .orElseThrow(() -> new Failure("no CPU profile fits the nodes. " + fix));
  }
}
