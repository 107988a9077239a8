package dashboard

func signInRoutes() []route { return nil }
