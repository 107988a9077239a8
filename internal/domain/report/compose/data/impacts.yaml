# What flaws of medium severity or worse put at stake, by category.
injection: >-
  An attacker can make the application's own systems act on their input. That is
  how whole databases are copied or altered, and it commonly means a reportable breach.
access_control: >-
  People can see or do what is meant for others. Customers' data and the trust
  that they place in the service are exposed, often without leaving a trace.
authentication: >-
  Accounts can be entered or kept by someone other than their owner, who can then
  act in that person's name.
xss: >-
  A link or a stored text can run an attacker's code in a user's session, to take
  their data or to mislead them under the company's own address.
misconfiguration: >-
  The application gives away information or goes without standard protections,
  which makes other attacks easier and is what auditors notice first.
business_logic: >-
  Users can break the rules on which prices, payments or approvals depend. The loss
  is direct, and looks like ordinary use.
