- name: Install {{ jobstats_files[0] | basename }}
  vars:
    jobstats_copy: /var/cache/{{ jobstats_files[0] | basename }}
  block:
    - name: Copy the package to the host
      ansible.builtin.copy:
        src: "{{ jobstats_files[0] }}"
        dest: "{{ jobstats_copy }}"
        mode: "0644"
      diff: false

    - name: Install it with apt
      ansible.builtin.apt:
        deb: "{{ jobstats_copy }}"
      when: ansible_facts.os_family == 'Debian' and not ansible_check_mode

    # scripts/build signs nothing. Erasing is for the swap of one of our two packages for the other.
    - name: Install it with dnf
      ansible.builtin.dnf:
        name: "{{ jobstats_copy }}"
        disable_gpg_check: true
        allowerasing: true
      register: jobstats_dnf
      when: ansible_facts.os_family == 'RedHat' and not ansible_check_mode

    - name: Refuse an older version, as apt does
      ansible.builtin.fail:
        msg: The host has a later version than {{ jobstats_copy | basename }}.
      when: jobstats_dnf is not skipped and jobstats_dnf is not changed
  always:
    - name: Remove the copy
      ansible.builtin.file:
        path: "{{ jobstats_copy }}"
        state: absent
