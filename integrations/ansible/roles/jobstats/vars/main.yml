jobstats_config_file: /etc/jobstats/config.yaml
jobstats_config_header: "# Written by Ansible. Change jobstats_config, not this file."

jobstats_formats:
  Debian:
    pattern: "{{ jobstats_package }}_*_{{ jobstats_deb_architectures.get(ansible_facts.architecture, '*') }}.deb"
    query: [dpkg-query, --show, --showformat, "${db:Status-Status} ${Package}_${Version}_${Architecture}.deb"]
    fonts: [fontconfig, fonts-dejavu-core]
  RedHat:
    pattern: "{{ jobstats_package }}-[0-9]*.{{ ansible_facts.architecture }}.rpm"
    query: [rpm, --query, --queryformat, "installed %{NAME}-%{VERSION}-%{RELEASE}.%{ARCH}.rpm"]
    fonts: [fontconfig, dejavu-sans-fonts]
jobstats_format: "{{ jobstats_formats[ansible_facts.os_family] }}"
jobstats_deb_architectures: {x86_64: amd64, aarch64: arm64, ppc64le: ppc64el}

# The plan's steps are paragraphs: a title that ends in a colon, and indented lines.
jobstats_steps: "{{ jobstats_plan.stdout | regex_findall('(?m)^\\S.*:(?:\\n    .*)+') }}"
jobstats_steps_by_hand: "{{ jobstats_steps | select('match', 'By hand: ') | list }}"
jobstats_steps_to_take: "{{ jobstats_steps | reject('match', 'By hand: ') | list }}"
