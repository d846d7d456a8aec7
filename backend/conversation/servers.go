package conversation

import (
	"context"
	"maps"
	"slices"

	"sidenote/backend/agent"
)

// Server is an MCP server that the agent has, or could have.
type Server struct {
	agent.ServerStatus
	Optional bool `json:"optional"` // one of the user's own, which the settings enable
}

// ListServers returns the session's MCP servers, and those of the user's that are disabled.
func (c *Conversation) ListServers(ctx context.Context) ([]Server, error) {
	lister, ok := c.runner.provider.(agent.UserServerLister)
	var userServers []string
	if ok {
		var err error
		userServers, err = lister.ListUserServers(ctx)
		if err != nil {
			return nil, err
		}
	}
	statuses := map[string]agent.ServerStatus{}
	for _, name := range userServers {
		statuses[name] = agent.ServerStatus{Name: name, Status: "off"}
	}
	running, err := c.listRunningServers(ctx)
	for _, status := range running {
		statuses[status.Name] = status
	}
	var servers []Server
	for _, name := range slices.Sorted(maps.Keys(statuses)) {
		servers = append(servers, Server{ServerStatus: statuses[name], Optional: slices.Contains(userServers, name)})
	}
	return servers, err
}

func (c *Conversation) listRunningServers(ctx context.Context) ([]agent.ServerStatus, error) {
	if !c.State().Running {
		c.runner.prepareSession(ctx)
	}
	session := c.runner.current.Load()
	if session == nil {
		return nil, nil
	}
	lister, ok := session.Session.(agent.ServerLister)
	if !ok {
		return nil, nil
	}
	return lister.ListServers(ctx)
}
