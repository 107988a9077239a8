# The base metrics of CVSS 3.1, in our own words.
- key: AV
  name: Attack vector
  values:
    N: [Network, It can be reached from anywhere that the application can.]
    A: [Adjacent, The attacker must be on the same network.]
    L: [Local, The attacker needs access to the machine.]
    P: [Physical, The attacker must touch the device.]
- key: AC
  name: Attack complexity
  values:
    L: [Low, It works whenever it is tried.]
    H: [High, It depends on conditions that the attacker does not control.]
- key: PR
  name: Privileges required
  values:
    N: [None, No account is assumed.]
    L: [Low, An ordinary account is enough.]
    H: [High, It takes an administrator's account.]
- key: UI
  name: User interaction
  values:
    N: [None, No victim has to do anything.]
    R: [Required, "A victim must act, as by opening a link."]
- key: S
  name: Scope
  values:
    U: [Unchanged, The harm stays within the flawed component.]
    C: [Changed, "The harm reaches beyond it, as into a user's browser."]
- key: C
  name: Confidentiality
  values:
    N: [None, Nothing is disclosed.]
    L: [Low, Some information is disclosed.]
    H: [High, Important information is disclosed.]
- key: I
  name: Integrity
  values:
    N: [None, Nothing can be altered.]
    L: [Low, Some data can be altered.]
    H: [High, Important data can be altered.]
- key: A
  name: Availability
  values:
    N: [None, The service is not affected.]
    L: [Low, The service can be impaired.]
    H: [High, The service can be stopped.]
