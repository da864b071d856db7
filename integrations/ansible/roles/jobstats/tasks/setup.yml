- name: Ask jobstats setup for its plan
  ansible.builtin.command: jobstats setup
  register: jobstats_plan
  changed_when: jobstats_steps_to_take | length > 0 and ansible_check_mode
  check_mode: false

- name: Show the steps that setup cannot take from here
  ansible.builtin.debug:
    msg: "{{ (jobstats_steps_by_hand | join('\n')).splitlines() }}"
  when: jobstats_steps_by_hand | length > 0

- name: Carry the plan out
  when: jobstats_steps_to_take | length > 0
  block:
    - name: Show the plan
      ansible.builtin.debug:
        msg: "{{ (jobstats_steps_to_take | join('\n')).splitlines() }}"

    - name: Refuse to touch Slurm's daemons unasked
      vars:
        jobstats_needed: >-
          {{ (['jobstats_may_restart_slurmdbd'] if jobstats_steps_to_take | select('search', 'systemctl stop slurmdbd') | list
              and not jobstats_may_restart_slurmdbd | bool else [])
          + (['jobstats_may_reconfigure_slurm'] if jobstats_steps_to_take | select('search', 'scontrol reconfigure') | list
              and not jobstats_may_reconfigure_slurm | bool else []) }}
      ansible.builtin.assert:
        that: jobstats_needed | length == 0
        fail_msg: >-
          The plan above would interrupt Slurm, so none of it was done.
          Take those steps yourself, or set {{ jobstats_needed | join(' and ') }} to true.
        quiet: true

    # It ends with check, whose faults may be steps that another controller has yet to take.
    - name: Run jobstats setup --yes
      ansible.builtin.command: jobstats setup --yes
      register: jobstats_done
      changed_when: true
      failed_when: jobstats_done.rc != 0 and jobstats_done.stdout is not search('(?m)^pass +config ')
      throttle: 1

    - name: Note that the configuration may have changed
      ansible.builtin.set_fact:
        jobstats_setup_ran: "{{ not ansible_check_mode }}"

    - name: Read the configuration as setup left it
      ansible.builtin.slurp:
        src: "{{ jobstats_config_file }}"
      register: jobstats_own

    - name: Refuse a value in jobstats_config that setup has corrected
      ansible.builtin.assert:
        that: >-
          ansible_check_mode or jobstats_own.content | b64decode | from_yaml | to_json(sort_keys=true)
          == jobstats_own.content | b64decode | from_yaml | combine(jobstats_config, recursive=true) | to_json(sort_keys=true)
        fail_msg: >-
          setup found another value than jobstats_config gives, and wrote it to {{ jobstats_config_file }}.
          Take that key out of jobstats_config.
        quiet: true
