package jobstats.cli.check;

/** A section that only some commands read, so that its faults would otherwise be found by a user. */
record SectionCheck(String subject, BiConsumer<Config, Site> reader) implements Check {
  static List<Check> all() {
    return List.of(
        new SectionCheck("notes", (config, _) -> Rules.of(config)),
        new SectionCheck("mail", (config, _) -> MailConfig.of(config)),
        new SectionCheck("gpus", (config, _) -> GpuCatalogue.of(config)),
        new SectionCheck("energy", (config, _) -> {
          EnergyConfig.of(config);
          CpuProfiles.of(config);
        }),
        new SectionCheck("carbon", (config, site) -> Carbon.of(config, site.log(), site.clock())),
        new SectionCheck("banner", (config, _) -> BannerConfig.of(config)),
        new SectionCheck("footprint", (config, _) -> ServerSettings.of(config)));
  }

  @Override
  public List<Finding> run(Inspection inspection) {
    if (!inspection.config().root().get(subject).isWritten()) {
      return List.of();
    }
    reader.accept(inspection.config(), inspection.site());
    return List.of(Finding.pass("the section is valid"));
  }
}
