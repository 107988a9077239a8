AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Assay, a penetration-test scanning service

# Change these with make deploy, and not in the console: the scan functions
# are pinned versions, which SAM replaces only when their code changes.
Parameters:
  AllowTarget:
    Type: String
    Default: ""
    Description: What every account may scan, as HOST[:PORT], *.DOMAIN or CIDR, between commas
    AllowedPattern: ^(([*][.])?[\w.:\[\]-]+(/\d{1,3})?(, *|$))*$
  AllowEgress:
    Type: String
    Default: ""
    Description: Private addresses that the service's own requests may reach, in the same forms
    AllowedPattern: ^(([*][.])?[\w.:\[\]-]+(/\d{1,3})?(, *|$))*$
  TrustedProxy:
    Type: String
    Default: ""
    Description: Addresses or CIDR ranges, between commas, of proxies in front of the gateway whose X-Forwarded-For is believed
    AllowedPattern: ^([0-9A-Fa-f.:]+(/\d{1,3})?(, *|$))*$
  MaxScans:
    Type: Number
    Default: 50
    MinValue: 1
    MaxValue: 200 # each reads the row of running scans every second, and DynamoDB limits the reads of one row
    Description: Scans at once over all accounts. Each of the three phases reserves as many Lambda executions.
  LogLevel:
    Type: String
    Default: info
    AllowedValues: [debug, info, warn, error]
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [7, 14, 30, 60, 90, 180, 365, 400, 731]
  ScanMemory:
    Type: Number
    Default: 1024
    MinValue: 512
    MaxValue: 10240
    Description: Megabytes for each scan phase's function
  BrowserImage:
    Type: String
    Default: ""
    Description: The browser function's image in ECR, as make browser-image prints it. Without one, scans run no scripts and say so.
  BrowserMemory:
    Type: Number
    Default: 2048
    MinValue: 1024
    MaxValue: 10240
    Description: Megabytes for the browser function
  ModelProvider:
    Type: String
    Default: ""
    AllowedValues: ["", bedrock, anthropic, openai]
    Description: Who serves the agents' model. Without one, scans run the built-in checks and say that agents were off.
  Model:
    Type: String
    Default: ""
    Description: The model's id, or for bedrock an inference profile's id or ARN
  ModelUrl:
    Type: String
    Default: ""
    Description: The model's server, if it is not the provider's own
    AllowedPattern: ^(https?://[^\s@?#]+)?$
  ModelKey:
    Type: String
    Default: ""
    NoEcho: true
    Description: The API key for anthropic or openai
    AllowedPattern: ^[!-~]*$
  MailFrom:
    Type: String
    Default: ""
    Description: The address that mail comes from. SES must have verified it, or its domain, in this region. Without one, no mail is sent.
    AllowedPattern: ^([\w.+=-]+@[A-Za-z0-9.-]+)?$
  SlackClientId:
    Type: String
    Default: ""
    Description: The Slack app's client id. Without one, no account can connect a workspace.
    AllowedPattern: ^[!-~]*$
  SlackClientSecret:
    Type: String
    Default: ""
    NoEcho: true
    Description: The Slack app's client secret
    AllowedPattern: ^[!-~]*$
  SlackSigningSecret:
    Type: String
    Default: ""
    NoEcho: true
    Description: The Slack app's signing secret
    AllowedPattern: ^[!-~]*$
  SlackUrl:
    Type: String
    Default: ""
    Description: Slack's address, if it is not https://slack.com
    AllowedPattern: ^(https?://[^\s@?#]+)?$
  ReportDays:
    Type: Number
    Default: 400
    MinValue: 1
    MaxValue: 3650
    Description: How many days a report is kept
  ApiReservedConcurrency:
    Type: Number
    Default: 50
    MinValue: 0
    Description: Lambda executions set aside for each API function, which is also its ceiling. 0 reserves none, for scans either, as a new AWS account's quota requires.
  ApiRateLimit:
    Type: Number
    Default: 1000
    MinValue: 100
    MaxValue: 5000
    Description: The gateway's own throttle, in requests a second. Keep it above what all plans together allow.
  AlarmEmail:
    Type: String
    Default: ""
    Description: An address to subscribe to the alarms
  DomainName:
    Type: String
    Default: ""
    Description: A custom domain for the API, which needs CertificateArn
  CertificateArn:
    Type: String
    Default: ""
    Description: An ACM certificate for DomainName, in this region
  SubnetIds:
    Type: CommaDelimitedList
    Default: ""
    Description: Private subnets from which to reach targets, for a fixed source address or internal targets. They need a NAT gateway.
  SecurityGroupIds:
    Type: CommaDelimitedList
    Default: ""
    Description: Security groups to go with SubnetIds

Rules:
  DomainHasCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs CertificateArn
  SubnetsHaveSecurityGroups:
    RuleCondition: !Not [Fn::EachMemberEquals: [!Ref SubnetIds, ""]]
    Assertions:
      - Assert: !Not [Fn::EachMemberEquals: [!Ref SecurityGroupIds, ""]]
        AssertDescription: SubnetIds needs SecurityGroupIds
  SlackAppHasSecrets:
    RuleCondition: !Not [!Equals [!Ref SlackClientId, ""]]
    Assertions:
      - Assert: !And [!Not [!Equals [!Ref SlackClientSecret, ""]], !Not [!Equals [!Ref SlackSigningSecret, ""]]]
        AssertDescription: SlackClientId needs SlackClientSecret and SlackSigningSecret
  ProviderHasModel:
    RuleCondition: !Not [!Equals [!Ref ModelProvider, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref Model, ""]]
        AssertDescription: ModelProvider needs Model
  ModelHasProvider:
    RuleCondition: !Equals [!Ref ModelProvider, ""]
    Assertions:
      - Assert: !And [!Equals [!Ref Model, ""], !Equals [!Ref ModelUrl, ""], !Equals [!Ref ModelKey, ""]]
        AssertDescription: Model, ModelUrl and ModelKey need ModelProvider
  AnthropicHasKey:
    RuleCondition: !Equals [!Ref ModelProvider, anthropic]
    Assertions:
      - Assert: !Not [!Equals [!Ref ModelKey, ""]]
        AssertDescription: anthropic needs ModelKey
  OpenAiHasKeyOrUrl:
    RuleCondition: !Equals [!Ref ModelProvider, openai]
    Assertions:
      - Assert: !Or [!Not [!Equals [!Ref ModelKey, ""]], !Not [!Equals [!Ref ModelUrl, ""]]]
        AssertDescription: openai needs ModelKey or ModelUrl
  BedrockHasNoKey:
    RuleCondition: !Equals [!Ref ModelProvider, bedrock]
    Assertions:
      - Assert: !Equals [!Ref ModelKey, ""]
        AssertDescription: bedrock uses the functions' roles, and takes no ModelKey

Conditions:
  HasReservedConcurrency: !Not [!Equals [!Ref ApiReservedConcurrency, "0"]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasDomain: !And [!Not [!Equals [!Ref DomainName, ""]], !Not [!Equals [!Ref CertificateArn, ""]]]
  HasBrowser: !Not [!Equals [!Ref BrowserImage, ""]]
  HasBedrock: !Equals [!Ref ModelProvider, bedrock]
  HasMail: !Not [!Equals [!Ref MailFrom, ""]]
  InVpc: !Not [!Equals [!Join ["", !Ref SubnetIds], ""]]

Globals:
  Function:
    CodeUri: .
    Handler: bootstrap
    Runtime: provided.al2023
    Architectures: [arm64]
    MemorySize: 512
    Timeout: 29
    Environment:
      Variables:
        ASSAY_TABLE: !Ref Table
        ASSAY_BUCKET: !Ref Bucket
        ASSAY_SEAL_KEY: !Ref SealKey
        ASSAY_ALLOW_TARGET: !Ref AllowTarget
        ASSAY_ALLOW_EGRESS: !Ref AllowEgress
        ASSAY_TRUSTED_PROXY: !Ref TrustedProxy
        ASSAY_MAX_SCANS: !Ref MaxScans
        ASSAY_LOG_LEVEL: !Ref LogLevel
        ASSAY_OWN_HOSTS: !Ref DomainName
        ASSAY_AWS_ENDPOINT: "" # declared so that sam local can override it

Resources:
  # Data. All three outlive the stack.

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expires_at, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      StreamSpecification: {StreamViewType: KEYS_ONLY}

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      OwnershipControls:
        Rules: [{ObjectOwnership: BucketOwnerEnforced}]
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Id: KeepDeletedBlobsAsLongAsTheTableCanBeRestored
            Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: 35}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition:
              Bool: {aws:SecureTransport: "false"}

  SealKey:
    Type: AWS::KMS::Key
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: !Sub Seals the secrets of ${AWS::StackName}
      EnableKeyRotation: true
      KeyPolicy:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {AWS: !Sub "arn:${AWS::Partition}:iam::${AWS::AccountId}:root"}
            Action: kms:*
            Resource: "*"

  # The gateway.

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRateLimit
        ThrottlingBurstLimit: !Ref ApiRateLimit
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLogs.Arn
        Format: >- # the route and not the path, which may hold a share link's token
          {"time":"$context.requestTime","gateway_request_id":"$context.requestId","invocation_id":"$context.integration.requestId",
          "address":"$context.identity.sourceIp","method":"$context.httpMethod","route":"$context.routeKey","status":"$context.status",
          "ms":"$context.responseLatency","error":"$context.integrationErrorMessage"}

  Domain:
    Type: AWS::ApiGatewayV2::DomainName
    Condition: HasDomain
    Properties:
      DomainName: !Ref DomainName
      DomainNameConfigurations:
        - {CertificateArn: !Ref CertificateArn, EndpointType: REGIONAL, SecurityPolicy: TLS_1_2}

  DomainMapping:
    Type: AWS::ApiGatewayV2::ApiMapping
    Condition: HasDomain
    Properties:
      ApiId: !Ref Api
      DomainName: !Ref Domain
      Stage: !Ref Api.Stage

  # The API. Authentication happens in the functions, because the gateway's own
  # refusals cannot carry the envelope.

  ScansFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Routes of scans, applications, webhooks and targets
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Events:
        Scans: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/scans"}}
        Scan: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/scans/{proxy+}"}}
        Applications: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/applications"}}
        Application: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/applications/{proxy+}"}}
        Webhooks: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/webhooks/{proxy+}"}}
        Targets: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/targets"}}
        Target: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/targets/{proxy+}"}}
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadScanBlobs
        - !Ref WriteScanBlobs
        - !Ref DeleteScanBlobs
        - !Ref SealSecrets
        - Statement:
            - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Bucket.Arn}/acct_*/applications/*"}

  FindingsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Routes of findings
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Events:
        Findings: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/findings"}}
        Finding: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/findings/{proxy+}"}}
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadScanBlobs
        - !Ref WriteScanBlobs
        - !Ref OpenSecrets
        - Statement: # a retest has its application's present login
            - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/acct_*/applications/*"}

  # These four cannot name the gateway, which names them. Without a custom domain
  # they take their address from each request.

  ReportsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Routes of reports, branding, schedules and share links
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_PUBLIC_URL: !If [HasDomain, !Sub "https://${DomainName}", ""]
          ASSAY_REPORT_DAYS: !Ref ReportDays
          ASSAY_MAIL_FROM: !Ref MailFrom # to know whether there is mail; it sends none
      Events:
        Reports: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/reports"}}
        Report: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/reports/{proxy+}"}}
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadReportBlobs
        - !Ref SealSecrets
        - Statement: # a schedule that rescans keeps a copy of a scan's request
            - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/acct_*/scans/*/request"}
            - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Bucket.Arn}/acct_*/schedules/*"}

  ShareFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: The pages of share links, and the addresses that prove a server-side fetch
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_PUBLIC_URL: !If [HasDomain, !Sub "https://${DomainName}", ""]
          ASSAY_MAIL_FROM: !Ref MailFrom
      Events:
        Share: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/share/{proxy+}"}}
        Callback: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/callback/{proxy+}"}}
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadReportBlobs
        - !If [HasMail, !Ref SendMail, !Ref AWS::NoValue]

  AccountFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Routes of keys, users, integrations and the audit log, and the API's unknown routes
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_PUBLIC_URL: !If [HasDomain, !Sub "https://${DomainName}", ""]
          ASSAY_MAIL_FROM: !Ref MailFrom # to know whether there is mail; it sends none
      Events:
        Rest: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/{proxy+}"}}
        Health: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/healthz"}}
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref SealSecrets

  SlackFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Acknowledges Slack's commands and buttons, and stores each as a job
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_SLACK_SIGNING_SECRET: !Ref SlackSigningSecret
      Events:
        Commands: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/slack/commands"}}
        Actions: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/slack/actions"}}
      Policies:
        - Statement:
            - {Effect: Allow, Action: kms:GenerateDataKey, Resource: !GetAtt SealKey.Arn}
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["due#*"]}

  DashboardFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: The dashboard, and every address that no other function has
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_PUBLIC_URL: !If [HasDomain, !Sub "https://${DomainName}", ""]
          ASSAY_REPORT_DAYS: !Ref ReportDays
          ASSAY_MAIL_FROM: !Ref MailFrom # to know whether there is mail; it sends none
          ASSAY_SLACK_CLIENT_ID: !Ref SlackClientId
          ASSAY_SLACK_CLIENT_SECRET: !Ref SlackClientSecret
          ASSAY_SLACK_URL: !Ref SlackUrl
      Events:
        Default: {Type: HttpApi, Properties: {ApiId: !Ref Api}}
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadScanBlobs
        - !Ref WriteScanBlobs
        - !Ref DeleteScanBlobs
        - !Ref ReadReportBlobs
        - !Ref SealSecrets
        - Statement:
            - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Bucket.Arn}/acct_*/schedules/*"}
            - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Bucket.Arn}/acct_*/applications/*"}

  # Scans. The state machine names versions, so an execution keeps the code that it began with.
  # Their executions are reserved, or a burst of jobs could throttle a step until its scan failed.

  ReconnaissanceFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: First phase of a scan
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      Timeout: 900
      MemorySize: !Ref ScanMemory
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref MaxScans, !Ref AWS::NoValue]
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_STEP_SECONDS: "600"
          ASSAY_OWN_HOSTS: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix},${DomainName}
          ASSAY_BROWSER_FUNCTION: !If [HasBrowser, !Ref BrowserFunction, ""]
          ASSAY_MODEL_PROVIDER: !Ref ModelProvider
          ASSAY_MODEL: !Ref Model
          ASSAY_MODEL_URL: !Ref ModelUrl
          ASSAY_MODEL_KEY: !Ref ModelKey
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadScanBlobs
        - !Ref WriteScanBlobs
        - !Ref DeleteScanBlobs
        - !Ref SealSecrets
        - !If [HasBrowser, !Ref UseBrowser, !Ref AWS::NoValue]
        - !If [HasBedrock, !Ref UseBedrock, !Ref AWS::NoValue]

  DiscoveryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Second phase of a scan
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      Timeout: 900
      MemorySize: !Ref ScanMemory
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref MaxScans, !Ref AWS::NoValue]
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_STEP_SECONDS: "600"
          ASSAY_OWN_HOSTS: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix},${DomainName}
          ASSAY_CALLBACK_URL: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
          ASSAY_BROWSER_FUNCTION: !If [HasBrowser, !Ref BrowserFunction, ""]
          ASSAY_MODEL_PROVIDER: !Ref ModelProvider
          ASSAY_MODEL: !Ref Model
          ASSAY_MODEL_URL: !Ref ModelUrl
          ASSAY_MODEL_KEY: !Ref ModelKey
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadScanBlobs
        - !Ref WriteScanBlobs
        - !Ref DeleteScanBlobs
        - !Ref SealSecrets
        - !If [HasBrowser, !Ref UseBrowser, !Ref AWS::NoValue]
        - !If [HasBedrock, !Ref UseBedrock, !Ref AWS::NoValue]

  ValidationFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Third phase of a scan
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      Timeout: 900
      MemorySize: !Ref ScanMemory
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref MaxScans, !Ref AWS::NoValue]
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_STEP_SECONDS: "600"
          ASSAY_OWN_HOSTS: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix},${DomainName}
          ASSAY_CALLBACK_URL: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
          ASSAY_BROWSER_FUNCTION: !If [HasBrowser, !Ref BrowserFunction, ""]
          ASSAY_MODEL_PROVIDER: !Ref ModelProvider
          ASSAY_MODEL: !Ref Model
          ASSAY_MODEL_URL: !Ref ModelUrl
          ASSAY_MODEL_KEY: !Ref ModelKey
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadScanBlobs
        - !Ref WriteScanBlobs
        - !Ref DeleteScanBlobs
        - !Ref SealSecrets
        - !If [HasBrowser, !Ref UseBrowser, !Ref AWS::NoValue]
        - !If [HasBedrock, !Ref UseBedrock, !Ref AWS::NoValue]

  FailureFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Fails a scan when its state machine gives up
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows

  ScanStateMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachines/scan.asl.json
      DefinitionSubstitutions:
        ReconnaissanceVersion: !Ref ReconnaissanceFunction.Version
        DiscoveryVersion: !Ref DiscoveryFunction.Version
        ValidationVersion: !Ref ValidationFunction.Version
        FailureVersion: !Ref FailureFunction.Version
      Policies:
        - Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: # every version, for executions that began before an upgrade
                - !Sub ${ReconnaissanceFunction.Arn}:*
                - !Sub ${DiscoveryFunction.Arn}:*
                - !Sub ${ValidationFunction.Arn}:*
                - !Sub ${FailureFunction.Arn}:*

  # The browser runs pages without Chromium's sandbox, which Lambda cannot give it.
  # So its role reads nothing, and no execution environment serves two scans.

  BrowserFunction:
    Type: AWS::Lambda::Function
    Condition: HasBrowser
    Properties:
      Description: Runs one job in Chromium
      PackageType: Image
      Code: {ImageUri: !Ref BrowserImage}
      Architectures: [arm64]
      Role: !GetAtt BrowserRole.Arn
      TenancyConfig: {TenantIsolationMode: PER_TENANT}
      LoggingConfig: {LogGroup: !Ref BrowserLogs}
      Timeout: 200 # the longest job, and time to start and stop Chromium
      MemorySize: !Ref BrowserMemory
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_LOG_LEVEL: !Ref LogLevel
          ASSAY_OWN_HOSTS: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix},${DomainName}

  BrowserRole:
    Type: AWS::IAM::Role
    Condition: HasBrowser
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      Policies:
        - PolicyName: WriteOwnLogs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${BrowserLogs}:*
        - !If
          - InVpc
          - PolicyName: JoinTheVpc
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action:
                    - ec2:CreateNetworkInterface
                    - ec2:DeleteNetworkInterface
                    - ec2:DescribeNetworkInterfaces
                    - ec2:DescribeSubnets
                    - ec2:AssignPrivateIpAddresses
                    - ec2:UnassignPrivateIpAddresses
                  Resource: "*"
                - Effect: Deny # to the function's code. Lambda's own calls lack this key.
                  Action: ec2:*
                  Resource: "*"
                  Condition:
                    ArnLike: {lambda:SourceFunctionArn: !Sub "arn:${AWS::Partition}:lambda:*:*:function:*"}
          - !Ref AWS::NoValue

  # Jobs.

  JobsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Runs one job
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      Timeout: 290 # under a job's lease
      MemorySize: 1024 # the largest reports take half of it
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      Environment:
        Variables:
          ASSAY_STATE_MACHINE: !Ref ScanStateMachine
          ASSAY_SLACK_URL: !Ref SlackUrl
          ASSAY_PUBLIC_URL: !If [HasDomain, !Sub "https://${DomainName}", !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}"]
          ASSAY_REPORT_DAYS: !Ref ReportDays
          ASSAY_MAIL_FROM: !Ref MailFrom
          ASSAY_OWN_HOSTS: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix},${DomainName}
          ASSAY_CALLBACK_URL: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
          ASSAY_BROWSER_FUNCTION: !If [HasBrowser, !Ref BrowserFunction, ""]
      EventInvokeConfig:
        MaximumRetryAttempts: 0 # the job's row is still there for the next tick
        MaximumEventAgeInSeconds: 300
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt FailedEvents.Arn}
      Policies:
        - !Ref ReadRows
        - !Ref WriteRows
        - !Ref ReadScanBlobs
        - !Ref WriteScanBlobs
        - !Ref DeleteScanBlobs
        - !Ref SealSecrets
        - !If [HasBrowser, !Ref UseBrowser, !Ref AWS::NoValue]
        - !If [HasMail, !Ref SendMail, !Ref AWS::NoValue]
        - Statement: # with AWS's two, those above are the ten managed policies that a role may have
            - {Effect: Allow, Action: [s3:GetObject, s3:PutObject, s3:DeleteObject], Resource: !Sub "${Bucket.Arn}/acct_*/reports/*"}
            - {Effect: Allow, Action: [s3:GetObject, s3:DeleteObject], Resource: !Sub "${Bucket.Arn}/acct_*/schedules/*"}
            - {Effect: Allow, Action: [s3:GetObject, s3:DeleteObject], Resource: !Sub "${Bucket.Arn}/acct_*/applications/*"}
            - {Effect: Allow, Action: states:StartExecution, Resource: !Ref ScanStateMachine}
            - Effect: Allow
              Action: states:StopExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${ScanStateMachine.Name}:*

  StreamFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Dispatches jobs as they are written
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      MemorySize: 256
      Environment:
        Variables:
          ASSAY_JOBS_FUNCTION: !Ref JobsFunction
      Policies:
        - !Ref DispatchJobs
        - Statement:
            - Effect: Allow
              Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator, dynamodb:ListStreams]
              Resource: !GetAtt Table.StreamArn
            - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt FailedEvents.Arn}

  TickFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Dispatches due jobs each minute
      LoggingConfig: {LogGroup: !Ref FunctionLogs}
      MemorySize: 256
      Environment:
        Variables:
          ASSAY_JOBS_FUNCTION: !Ref JobsFunction
      EventInvokeConfig:
        MaximumRetryAttempts: 0 # another comes in a minute
        MaximumEventAgeInSeconds: 300
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt FailedEvents.Arn}
      Events:
        EachMinute: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}
      Policies:
        - !Ref DispatchJobs
        - Statement:
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["due#*"]}

  NewJobs:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref StreamFunction
      EventSourceArn: !GetAtt Table.StreamArn
      StartingPosition: TRIM_HORIZON
      FilterCriteria:
        Filters:
          - Pattern: '{"eventName": ["INSERT"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "due#"}]}}}}'
      # A failing batch must not block its shard. The tick finds its jobs anyway.
      MaximumRetryAttempts: 2
      MaximumRecordAgeInSeconds: 300
      DestinationConfig:
        OnFailure: {Destination: !GetAtt FailedEvents.Arn}

  FailedEvents:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  # Permissions. Each function has its own role, with those of these that it needs.

  ReadRows:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
            Resource: !GetAtt Table.Arn

  WriteRows:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
            Resource: !GetAtt Table.Arn

  ReadScanBlobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: [!Sub "${Bucket.Arn}/acct_*/scans/*", !Sub "${Bucket.Arn}/operator/retirejs/*"]
          - Effect: Allow
            Action: s3:ListBucket # or a missing object reads as forbidden
            Resource: !GetAtt Bucket.Arn

  WriteScanBlobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:PutObject
            Resource: !Sub ${Bucket.Arn}/acct_*/scans/*

  DeleteScanBlobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:DeleteObject
            Resource: !Sub ${Bucket.Arn}/acct_*/scans/*
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt Bucket.Arn

  ReadReportBlobs: # a presigned link has the rights of the role that signed it
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub ${Bucket.Arn}/acct_*/reports/*
          - Effect: Allow
            Action: s3:ListBucket # or a missing object reads as forbidden
            Resource: !GetAtt Bucket.Arn

  SendMail:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasMail
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [ses:SendEmail, ses:SendRawEmail] # SES may judge a raw message by either
            Resource: # the sender's address or domain, in SES's sandbox the recipient's too, and an identity's default configuration
              - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
              - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
            Condition:
              StringEquals: {ses:FromAddress: [!Ref MailFrom]}

  SealSecrets:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [kms:GenerateDataKey, kms:Decrypt]
            Resource: !GetAtt SealKey.Arn

  OpenSecrets:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: kms:Decrypt
            Resource: !GetAtt SealKey.Arn

  DispatchJobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: !GetAtt JobsFunction.Arn

  UseBrowser:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasBrowser
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: !GetAtt BrowserFunction.Arn

  UseBedrock:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasBedrock
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: bedrock:InvokeModel
            Resource: # an inference profile also needs its model, in each region that it routes to
              - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/*
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:application-inference-profile/*
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:provisioned-model/*

  # Logs and alarms.

  FunctionLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  BrowserLogs:
    Type: AWS::Logs::LogGroup
    Condition: HasBrowser
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  AccessLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  LoggedErrors:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref FunctionLogs
      FilterPattern: '{ $.level = "ERROR" }'
      MetricTransformations:
        - {MetricNamespace: !Sub "Assay/${AWS::StackName}", MetricName: LoggedErrors, MetricValue: "1"}

  Alarms:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  ApiAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API answers with server errors.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 5
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ExecutionsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A scan failed for a reason inside the service.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref ScanStateMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FailedEventsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Events that could not be handled wait in the queue.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt FailedEvents.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  LoggedErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function logged an error, such as an abandoned job.
      Namespace: !Sub Assay/${AWS::StackName}
      MetricName: LoggedErrors
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  TickAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The tick has stopped, so jobs are not retried and dead scans not repaired.
      Namespace: AWS/Lambda
      MetricName: Invocations
      Dimensions: [{Name: FunctionName, Value: !Ref TickFunction}]
      Statistic: Sum
      Period: 600
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: LessThanThreshold
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]

Outputs:
  ApiUrl:
    Description: The value for ASSAY_URL
    Value: !If [HasDomain, !Sub "https://${DomainName}/v1", !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/v1"]
  DashboardUrl:
    Value: !If [HasDomain, !Sub "https://${DomainName}/", !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/"]
  DomainTarget:
    Condition: HasDomain
    Description: Point DomainName at this name, with a CNAME or an alias record
    Value: !GetAtt Domain.RegionalDomainName
  TableName:
    Value: !Ref Table
  BucketName:
    Value: !Ref Bucket
  SealKeyId:
    Value: !Ref SealKey
  StateMachineArn:
    Value: !Ref ScanStateMachine
  FunctionLogGroup:
    Value: !Ref FunctionLogs
  AlarmTopicArn:
    Value: !Ref Alarms
