- name: Read the host's configuration
  ansible.builtin.slurp:
    src: "{{ jobstats_config_file }}"
  register: jobstats_own

# Also when --limit leaves the primary out. Without an answer, each host keeps the findings that it has.
- name: Read what setup found on the primary controller  # noqa run-once[task]
  ansible.builtin.slurp:
    src: "{{ jobstats_config_file }}"
  delegate_to: "{{ jobstats_primary }}"
  run_once: true
  register: jobstats_found
  failed_when: false
  ignore_unreachable: true

- name: Take over a file that Ansible did not write
  when: not (jobstats_own.content | b64decode).startswith(jobstats_config_header)
  block:
    - name: Read the example, of which the package made a copy
      ansible.builtin.slurp:
        src: /opt/jobstats/share/config.example.yaml
      register: jobstats_example

    - name: Refuse to drop the site's own settings
      vars:
        jobstats_dropped: "{{ lookup('ansible.builtin.template', 'dropped-sections.j2') | default('', true) | trim }}"
      ansible.builtin.assert:
        that: jobstats_dropped | length == 0
        fail_msg: >-
          {{ jobstats_config_file }} has settings under {{ jobstats_dropped }} that jobstats_config lacks.
          Copy them there, or take them out of the file.
        quiet: true

- name: Write {{ jobstats_config_file }}
  ansible.builtin.template:
    src: config.yaml.j2
    dest: "{{ jobstats_config_file }}"
    owner: root
    group: root
    mode: "0644"
    backup: true
    # check's first line is about the file. Its later ones would have every node query Prometheus.
    validate: >-
      bash -c 'read -r line < <(exec jobstats check --config "$0"); kill $! 2>/dev/null;
      [[ ! $line =~ ^fault\ +config ]] || { echo "$line" >&2; exit 1; }' %s
  # Of this file, the exporter reads only where Slurm is.
  notify: >-
    {{ ["Restart the services"] + (["Restart jobstats-node"] if 'slurm' in jobstats_config else []) }}
